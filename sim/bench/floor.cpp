#include "sim/bench/floor.hpp"

#include <xxhash.h>

#include <algorithm>
#include <stdexcept>

#include "sim/core/intercepted_design.hpp"
#include "sim/scenario/run.hpp"

namespace ubft::bench {
namespace {

/// A core's pins by direction, bar the clock.
struct PinLists {
  std::vector<MutableBytes> inputs, outputs;

  explicit PinLists(const CorePins& pins) {
    const auto byte = [](std::uint8_t* pin) { return MutableBytes(pin, pin != nullptr ? 1 : 0); };
    const auto add = [&](bool into_core, Wire* ready, std::initializer_list<MutableBytes> forward) {
      (into_core ? outputs : inputs).push_back(byte(ready));
      std::ranges::copy(forward, std::back_inserter(into_core ? inputs : outputs));
    };
    inputs.push_back(byte(pins.rst_n));
    for (const StreamPins* it : {&pins.input, &pins.output, &pins.remote_update, &pins.tx_meta,
                                 &pins.tx_data, &pins.tx_status}) {
      add(it == &pins.input || it == &pins.tx_status, it->ready,
          {byte(it->valid), it->data, it->keep, byte(it->last)});
    }
    const auto& [ar, r, aw, w, b] = pins.memory;
    for (const AxiPins::Address* it : {&ar, &aw}) {
      add(false, it->ready,
          {byte(it->valid), it->id.storage(), it->address.storage(), byte(it->len), byte(it->size),
           byte(it->burst)});
    }
    add(true, r.ready, {byte(r.valid), r.id.storage(), r.data, byte(r.resp), byte(r.last)});
    add(false, w.ready, {byte(w.valid), w.data, w.strobe.storage(), byte(w.last)});
    add(true, b.ready, {byte(b.valid), b.id.storage(), byte(b.resp)});
  }

  [[nodiscard]] std::uint64_t hash_outputs(std::uint64_t hash) const {
    for (const Bytes pin : outputs) hash = XXH64(pin.data(), pin.size(), hash);
    return hash;
  }
};

struct Recorded {
  PinLists pins;
  std::vector<std::vector<std::uint8_t>> last_inputs;

  void append_changes(std::vector<std::uint8_t>& changes) {
    last_inputs.resize(pins.inputs.size());
    const std::size_t count = changes.size();
    changes.push_back(0);
    for (std::size_t index = 0; index < pins.inputs.size(); ++index) {
      const Bytes pin = pins.inputs[index];
      if (std::ranges::equal(pin, last_inputs[index])) continue;
      last_inputs[index].assign(pin.begin(), pin.end());
      ++changes[count];
      changes.push_back(static_cast<std::uint8_t>(index));
      changes.insert(changes.end(), pin.begin(), pin.end());
    }
  }
};

struct Driven {
  std::unique_ptr<Core> core;
  Wire* clk;
  PinLists pins;
};

}  // namespace

Floor::Floor(const Scenario& scenario) : options_(scenario.cluster) {
  std::vector<Recorded> replicas;
  std::uint64_t outputs = 0;
  const InterceptedDesign recorder(linked_design(), [&](int replica, Core& core, CorePins& pins) {
    const auto index = static_cast<std::size_t>(replica);
    if (index == replicas.size()) replicas.push_back({PinLists(pins)});
    const bool settling = *pins.clk == 0;
    if (settling) replicas[index].append_changes(changes_);
    core.eval();
    if (settling) outputs = replicas[index].pins.hash_outputs(outputs);
  });
  const Result result = run(scenario, {}, recorder);
  if (!result.passed()) throw std::runtime_error(describe(result.failures.front()));
  cycles_ = result.cycles;
  if (play<true>() != outputs) throw std::runtime_error("the replay's outputs are not the run's");
}

template <bool HashOutputs>
std::uint64_t Floor::play() const {
  VerilatorSession session(options_.power_up, options_.seed);
  std::vector<Driven> replicas;
  for (int id = 0; id < options_.replicas; ++id) {
    auto core =
        linked_design().instantiate(session.context(), {id, options_.replicas, options_.first_k});
    const CorePins pins = core->pins();
    replicas.push_back({std::move(core), pins.clk, PinLists(pins)});
  }

  std::uint64_t outputs = 0;
  const std::uint8_t* next = changes_.data();
  for (Cycle cycle = 0; cycle < cycles_; ++cycle) {
    for (const auto& [core, clk, pins] : replicas) {
      for (unsigned count = *next++; count > 0; --count) {
        const MutableBytes pin = pins.inputs[*next++];
        if (pin.size() == 1) {
          pin[0] = *next;
        } else {
          copy_bytes(pin, next);
        }
        next += pin.size();
      }
      *clk = 0;
      core->eval();
      if constexpr (HashOutputs) outputs = pins.hash_outputs(outputs);
      *clk = 1;
      core->eval();
    }
  }
  return outputs;
}

template std::uint64_t Floor::play<false>() const;

}  // namespace ubft::bench
