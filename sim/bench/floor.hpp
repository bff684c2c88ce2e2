#pragma once

#include <vector>

#include "sim/core/design.hpp"
#include "sim/scenario/scenario.hpp"

namespace ubft::bench {

/// The least that any testbench could cost: the same verilated cores, fed a run's recorded pin
/// values by a bare loop that writes only the pins that change and evaluates twice a cycle.
class Floor {
 public:
  /// Runs the scenario once to record it, and once more to see that the replay gives the same
  /// outputs in every cycle. Throws std::runtime_error if not.
  explicit Floor(const Scenario& scenario);

  void replay() const { play<false>(); }
  [[nodiscard]] Cycle cycles() const { return cycles_; }

 private:
  /// Returns the hash of the outputs, if it is asked for.
  template <bool HashOutputs>
  std::uint64_t play() const;

  ClusterOptions options_;
  Cycle cycles_ = 0;
  /// Per cycle and replica: a count, then that many pins, each an index and its new bytes.
  std::vector<std::uint8_t> changes_;
};

}  // namespace ubft::bench
