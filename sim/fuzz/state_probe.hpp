#pragma once

#include "sim/fuzz/features.hpp"
#include "sim/kernel/core_pins.hpp"
#include "sim/kernel/core_state.hpp"

namespace ubft::fuzz {

/// Internal. Watches the control logic of one verilated core, and turns what it does into features.
///
/// A variable whose name holds "state" or "fsm" is a state machine, and its values count. Any other
/// variable of up to eight bits is a flag: all that counts is whether it has changed, and whether
/// it is 0, 1 or more. So the values of data and of counters are never new.
class StateProbe {
 public:
  /// `is_copy` says that the core is a twin, or a replica that has restarted.
  StateProbe(const CoreState& state, const CorePins& pins, bool is_copy, FeatureSet& features);

  /// Call after each evaluation of the core.
  void sample();
  /// Call when the run has ended.
  void finish() { end_stretch(); }

 private:
  /// Eight bytes of the model, so that one comparison serves several variables.
  struct Word {
    const std::uint8_t* address = nullptr;
    std::uint64_t value = 0;
    std::uint64_t moved = 0;  // the bits that have changed in this stretch
  };

  struct Flag {
    Label label = 0;
    std::size_t word = 0;
    unsigned shift = 0;
    bool has_moved = false;
    bool lasts = false;
  };

  struct Machine {
    Label label = 0;
    Bytes bytes;
    std::vector<std::pair<Label, const std::uint8_t*>> flags;  // those of its own module
    std::uint64_t value = 0;
    Label state = 0;     // 0 until it first moves, since it may hold garbage from power-up
    bool moved = false;  // in this stretch
    bool lasts = false;
  };

  void add_flag(Label label, const std::uint8_t* address);
  void move(Machine& machine, std::uint64_t value);
  void end_stretch();
  [[nodiscard]] std::uint64_t situation() const;

  StatusPins status_;
  std::vector<CorePins::Reset> resets_;
  bool is_copy_;
  FeatureSet* features_;
  std::vector<Word> words_;
  std::vector<Flag> flags_;
  std::vector<Machine> machines_;
  std::vector<Label> lasting_;  // kept for its buffer
  std::uint64_t samples_ = 0;   // since reset
};

}  // namespace ubft::fuzz
