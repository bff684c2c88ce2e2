#include "sim/core/port_binder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cctype>

#include "models/words.hpp"

namespace ubft {
namespace {

/// As the core sees it.
enum class Direction { kIn, kOut };

Direction opposite(Direction direction) {
  return direction == Direction::kIn ? Direction::kOut : Direction::kIn;
}

struct Width {
  unsigned min;
  unsigned max = min;
};

class Binder {
 public:
  Binder(Model& model, const CoreDescription& core) : model_(&model), core_(&core) {}

  Wire* wire(const std::string& name, Direction direction) const {
    return need(name, direction, {1}).storage.data();
  }

  /// An input that can hold `value`.
  [[nodiscard]] Pin input_for(const std::string& name, std::uint64_t value) const {
    return pin(need(name, Direction::kIn,
                    {std::max(1U, static_cast<unsigned>(std::bit_width(value))), 64}));
  }

  template <typename Word>
  [[nodiscard]] StreamPins stream(std::string_view role, Direction direction, bool is_packet,
                                  const char* suffix = "") const {
    const std::string name = core_->ports.find(role)->second + suffix + "_t";
    StreamPins pins{need(name + "data", direction, {Word::kWidth}).storage,
                    wire(name + "valid", direction), wire(name + "ready", opposite(direction))};
    if (is_packet || has(name + "keep"))
      pins.keep = need(name + "keep", direction, {Word::kWidth / 8}).storage;
    if (is_packet || has(name + "last")) pins.last = wire(name + "last", direction);
    return pins;
  }

  [[nodiscard]] StatusPins status(const std::string& prefix) const {
    const auto out = [&](const char* signal) {
      return pin(optional(prefix + signal, Direction::kOut, {1, 32}, 0));
    };
    return {out("_view"), out("_slow"), out("_ignored"), out("_left_behind"),
            out("_decided_slowly")};
  }

  /// A master may lack its read or its write channels, and the signals that AXI makes optional.
  [[nodiscard]] AxiPins master(const std::string& prefix) const {
    const std::string name = prefix + '_';
    const bool writes = has(name + "awvalid") || has(name + "wvalid");
    const bool reads = has(name + "rvalid") || has(name + "arvalid") || !writes;
    const auto side = [&](bool present, const std::string& signal, Direction direction,
                          Width width) {
      return present ? need(name + signal, direction, width) : stand_in(width.min, 0);
    };
    const auto bit = [&](bool present, const std::string& signal, Direction direction) {
      return side(present, signal, direction, {1}).storage.data();
    };
    const auto address = [&](bool present, const std::string& channel, const ModelPort& data) {
      if (!std::has_single_bit(data.width)) refuse(data, "32, 64, 128, 256 or 512");
      const auto size = static_cast<std::uint64_t>(std::countr_zero(data.width / 8));
      return AxiPins::Address{
          bit(present, channel + "valid", Direction::kOut),
          bit(present, channel + "ready", Direction::kIn),
          pin(optional(name + channel + "id", Direction::kOut, {1, 32}, 0)),
          pin(side(present, channel + "addr", Direction::kOut, {1, 64})),
          optional(name + channel + "len", Direction::kOut, {1, 8}, 0).storage.data(),
          optional(name + channel + "size", Direction::kOut, {3}, size).storage.data(),
          optional(name + channel + "burst", Direction::kOut, {2}, 1).storage.data()};
    };
    const ModelPort rdata = side(reads, "rdata", Direction::kIn, {32, 512});
    const ModelPort wdata = side(writes, "wdata", Direction::kOut, {32, 512});
    return {address(reads, "ar", rdata),
            {bit(reads, "rvalid", Direction::kIn), bit(reads, "rready", Direction::kOut),
             pin(optional(name + "rid", Direction::kIn, {1, 32}, 0)), rdata.storage,
             optional(name + "rresp", Direction::kIn, {2}, 0).storage.data(),
             optional(name + "rlast", Direction::kIn, {1}, 0).storage.data()},
            address(writes, "aw", wdata),
            {bit(writes, "wvalid", Direction::kOut), bit(writes, "wready", Direction::kIn),
             wdata.storage,
             pin(optional(name + "wstrb", Direction::kOut, {wdata.width / 8}, ~std::uint64_t{0})),
             optional(name + "wlast", Direction::kOut, {1}, 1).storage.data()},
            {bit(writes, "bvalid", Direction::kIn), bit(writes, "bready", Direction::kOut),
             pin(optional(name + "bid", Direction::kIn, {1, 32}, 0)),
             optional(name + "bresp", Direction::kIn, {2}, 0).storage.data()}};
  }

  [[nodiscard]] AxiLitePins slave(const std::string& prefix) const {
    const std::string name = prefix + '_';
    const auto in = [&](const char* signal) { return wire(name + signal, Direction::kIn); };
    const auto out = [&](const char* signal) { return wire(name + signal, Direction::kOut); };
    std::uint64_t highest = 0;
    for (const auto& step : core_->start) highest = std::max(highest, step.step.address);
    return {in("awvalid"),
            out("awready"),
            in("wvalid"),
            out("wready"),
            out("bvalid"),
            in("bready"),
            in("arvalid"),
            out("arready"),
            out("rvalid"),
            in("rready"),
            input_for(name + "awaddr", highest),
            pin(need(name + "wdata", Direction::kIn, {32})),
            pin(optional(name + "wstrb", Direction::kIn, {4}, 0)),
            pin(optional(name + "bresp", Direction::kOut, {2}, 0)),
            input_for(name + "araddr", highest),
            pin(need(name + "rdata", Direction::kOut, {32})),
            pin(optional(name + "rresp", Direction::kOut, {2}, 0))};
  }

 private:
  static Pin pin(const ModelPort& port) { return {port.storage, port.width}; }

  /// HLS writes `_TDATA` where others write `_tdata`, so case decides only between two matches.
  [[nodiscard]] const ModelPort* find(std::string_view name) const {
    const auto lower = [](unsigned char letter) { return std::tolower(letter); };
    const ModelPort* found = nullptr;
    for (const ModelPort& port : model_->ports()) {
      if (port.name == name) return &port;
      if (std::ranges::equal(port.name, name, {}, lower, lower)) found = &port;
    }
    return found;
  }

  [[nodiscard]] bool has(std::string_view name) const { return find(name) != nullptr; }

  [[nodiscard]] ModelPort need(std::string_view name, Direction direction, Width width) const {
    const ModelPort* port = find(name);
    if (port == nullptr) {
      std::vector<std::string_view> names;
      for (const ModelPort& other : model_->ports()) names.push_back(other.name);
      throw InputError(fmt::format("{}: {} lacks a port: {}", core_->file_name, core_->top,
                                   unknown_name("port", name, names)));
    }
    if (port->is_input != (direction == Direction::kIn)) {
      throw InputError(fmt::format("{}: port {} of {} must be an {}", core_->file_name, port->name,
                                   core_->top, port->is_input ? "output" : "input"));
    }
    if (port->width < width.min || port->width > width.max) {
      refuse(*port, width.min == width.max ? std::to_string(width.min)
                                           : fmt::format("{} to {}", width.min, width.max));
    }
    return *port;
  }

  [[nodiscard]] ModelPort optional(std::string_view name, Direction direction, Width width,
                                   std::uint64_t otherwise) const {
    return has(name) ? need(name, direction, width) : stand_in(width.max, otherwise);
  }

  [[nodiscard]] ModelPort stand_in(unsigned width, std::uint64_t value) const {
    const ModelPort port{.width = width,
                         .storage = model_->allocate(std::bit_ceil((width + 7) / 8))};
    pin(port).set(value);
    return port;
  }

  [[noreturn]] void refuse(const ModelPort& port, const std::string& widths) const {
    throw InputError(fmt::format("{}: port {} of {} has {} bits, but needs {}", core_->file_name,
                                 port.name, core_->top, port.width, widths));
  }

  Model* model_;
  const CoreDescription* core_;
};

}  // namespace

CorePins bind_ports(Model& model, const CoreDescription& core, const CoreSetup& setup) {
  for (const ModelPort& port : model.ports()) {
    if (port.is_input) std::ranges::fill(port.storage, 0);
  }
  const Binder binder(model, core);
  CorePins pins{.clk = binder.wire(core.ports.at("clock"), Direction::kIn),
                .reset = binder.wire(core.ports.at("reset"), Direction::kIn),
                .reset_is_high = core.reset_is_high,
                .input = binder.stream<Proposal>("input", Direction::kIn, false),
                .output = binder.stream<Decision>("output", Direction::kOut, false),
                .remote_update = binder.stream<Decision>("remoteUpdate", Direction::kOut, false),
                .tx_meta = binder.stream<Meta>("m_axis_tx_meta", Direction::kOut, true),
                .tx_data = binder.stream<Payload>("m_axis_tx_data", Direction::kOut, true),
                .tx_status = binder.stream<Status>("s_axis_tx_status", Direction::kIn, false)};
  for (const std::string& prefix : core.traits.masters)
    pins.memory.push_back(binder.master(prefix));
  if (core.ports.contains("control")) pins.control = binder.slave(core.ports.at("control"));
  if (core.ports.contains("status")) pins.status = binder.status(core.ports.at("status"));
  if (core.ports.contains("signer")) {
    pins.signer = {binder.stream<Payload>("signer", Direction::kOut, false, "_request"),
                   binder.stream<Payload>("signer", Direction::kIn, false, "_reply")};
  }

  for (const auto& [name, value] : core.pins) {
    const std::uint64_t number = core.resolve(value, setup);
    binder.input_for(name, number).set(number);
  }
  for (const CoreDescription::Step& described : core.start) {
    StartStep& step = pins.start.emplace_back(described.step);
    step.value = core.resolve(described.value, setup) >> described.shift;
    if (step.kind == StartStep::Kind::kSetPin)
      step.pin = binder.input_for(described.pin, step.value);
  }
  return pins;
}

}  // namespace ubft
