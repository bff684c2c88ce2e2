#include "sim/kernel/port_binder.hpp"

#include <algorithm>
#include <bit>

#include "models/base/format.hpp"
#include "models/base/text.hpp"

namespace ubft {
namespace {

using enum Direction;

// A cluster keeps a set of clocks, or of buses, as the bits of one integer.
constexpr std::size_t kMostClocks = 32;
constexpr std::size_t kMostBuses = 64;

Pin pin(const ModelPort& port) { return {port.storage, port.width}; }

unsigned bits_for(std::uint64_t value) {
  return std::max(1U, static_cast<unsigned>(std::bit_width(value)));
}

/// In lower case, and without the number that Vitis gives a second clock or reset, as in ap_clk_2.
std::string stem_of(std::string_view name) {
  return lower_case(name.substr(0, name.find_last_not_of("0123456789_") + 1));
}

class Binder {
 public:
  Binder(PinFinder& finder, const CoreDescription& core, const CoreSetup& setup)
      : finder_(&finder), core_(&core), setup_(&setup) {}

  CorePins bind() {
    bind_clocks_and_resets();
    for (const CoreDescription::NamedPort& port : core_->ports) bind_port(port);
    bind_status();
    bind_host();
    bind_what_is_left();
    finder_->throw_if_problems();
    return pins_;
  }

 private:
  /// Makes later problems point at the line that gave this name.
  const std::string& blame(const CoreDescription::Name& name) {
    finder_->blame(name.place);
    return name.text;
  }

  Wire* input_wire(const CoreDescription::Name& name) {
    return finder_->need(blame(name), kIn, {1}).storage.data();
  }

  [[nodiscard]] std::uint64_t largest(const CoreDescription::Value& value) const {
    CoreSetup each = *setup_;
    std::uint64_t most = 0;
    for (each.replica = 0; each.replica < each.replicas; ++each.replica)
      most = std::max(most, core_->resolve(value, each));
    return most;
  }

  Pin input_for(const CoreDescription::Name& name, const CoreDescription::Value& value) {
    return pin(finder_->need(blame(name), kIn, {bits_for(largest(value)), 64}));
  }

  void bind_clocks_and_resets() {
    pins_.clk = input_wire(core_->clock);
    for (const auto& [name, ratio] : core_->further_clocks)
      pins_.further_clocks.push_back({input_wire(name), ratio});
    for (const auto& [name, is_high] : core_->resets)
      pins_.resets.push_back({input_wire(name), is_high});
  }

  void bind_port(const CoreDescription::NamedPort& named) {
    const auto& [role, prefix, if_absent] = named;
    if (role == Port::kMemory) {
      pins_.ports.push_back(
          {.role = role, .name = prefix.text, .master = finder_->master(blame(prefix), if_absent)});
      return;
    }
    const bool core_sends = role_of(role).core_sends;
    const StreamPins stream = finder_->stream(
        blame(prefix), {core_sends ? kOut : kIn, if_absent, PinFinder::kWholeBytes});
    for (const CorePort& other : pins_.ports) {
      if (stream.valid == nullptr || other.stream.valid != stream.valid) continue;
      finder_->complain(fmt::format("the stream {} cannot be both `{}` and `{}`", prefix.text,
                                    other.name, name_of(role)));
    }
    pins_.ports.push_back(
        {role, std::string(name_of(role)), core_sends, stream, {}, finder_->ports_of(prefix.text)});
  }

  void bind_status() {
    if (!core_->status) return;
    const auto out = [&](const char* signal) {
      return pin(finder_->optional(blame(*core_->status) + signal, kOut, {1, 32}));
    };
    pins_.status = {out("_view"), out("_slow"), out("_ignored"), out("_left_behind"),
                    out("_decided_slowly")};
  }

  void bind_host() {
    HostPins& host = pins_.host;
    if (core_->control) {
      std::uint64_t highest = 0;
      for (const auto& step : core_->start) highest = std::max(highest, step.step.address);
      host.control = finder_->slave(blame(*core_->control), bits_for(highest));
    }
    if (core_->done) host.done = pin(finder_->need(blame(*core_->done), kOut, {1}));
    for (const auto& [name, value] : core_->pins)
      input_for(name, value).set(core_->resolve(value, *setup_));
    for (const CoreDescription::Step& step : core_->start) bind_step(step);
  }

  void bind_step(const CoreDescription::Step& described) {
    HostPins& host = pins_.host;
    StartStep& step = host.start.emplace_back(described.step);
    step.value = core_->resolve(described.value, *setup_) >> described.shift;
    if (step.kind == StartStep::Kind::kSetPin) {
      step.pin = input_for(described.pin, described.value);
      if (!core_->traits.can_be_done || lower_case(described.pin.text) != "ap_start") return;
      host.ap_start = step.pin;
      host.ap_ready = pin(finder_->optional("ap_ready", kOut, {1}));
    } else if (!described.is_half && largest(described.value) > UINT32_MAX) {
      blame(described.pin);
      finder_->complain("the value needs more than 32 bits; a write can say `bits = 64`");
    }
  }

  /// Handles the ports that the description does not name. Tying them all to 0 would not do: a
  /// second clock or reset would freeze part of the core, and a stream would block the core.
  void bind_what_is_left() {
    finder_->blame(core_->file_name);
    for (const auto& [prefix, direction] : finder_->other_streams()) {
      pins_.ports.push_back({Port::kOther,
                             prefix,
                             direction == kOut,
                             finder_->stream(prefix, {.data = PinFinder::kAnyKeep}),
                             {},
                             finder_->ports_of(prefix)});
    }
    for (const ModelPort& port : finder_->other_ports()) {
      if (!port.is_input || port.width != 1) continue;
      const std::string stem = stem_of(port.name);
      if (stem == stem_of(core_->clock.text) || stem.ends_with("clk") || stem.ends_with("clock")) {
        pins_.further_clocks.push_back({port.storage.data()});
      } else if (stem == stem_of(core_->resets.front().name.text)) {
        pins_.resets.push_back({port.storage.data(), core_->resets.front().is_high});
      }
    }
    if (pins_.further_clocks.size() >= kMostClocks)
      finder_->complain(fmt::format("{} has more than {} clocks", core_->top, kMostClocks));
    if (pins_.ports.size() > kMostBuses)
      finder_->complain(
          fmt::format("{} has more than {} streams and masters", core_->top, kMostBuses));
  }

  PinFinder* finder_;
  const CoreDescription* core_;
  const CoreSetup* setup_;
  CorePins pins_;
};

}  // namespace

CorePins bind_ports(PinFinder& finder, const CoreDescription& core, const CoreSetup& setup) {
  return Binder(finder, core, setup).bind();
}

void check_ports(const PortList& ports, const CoreDescription& core, int replicas) {
  PortList stored = ports;
  std::vector<std::vector<std::uint8_t>> storage;
  for (ModelPort& port : stored) port.storage = storage.emplace_back(storage_bytes(port.width));

  // One model may serve several sizes. Check the largest size, whose values need the widest pins.
  CoreSetup setup{.replicas = replicas, .first_k = core.traits.first_k};
  if (core.replicas_parameter.empty())
    setup.replicas = static_cast<int>(std::ranges::max(core.traits.sizes));
  PinFinder finder(stored, core.top);
  bind_ports(finder, core, setup);
}

}  // namespace ubft
