#pragma once

#include <filesystem>
#include <vector>

#include "sim/kernel/design.hpp"
#include "sim/scenario/scenario.hpp"

namespace ubft::bench {

/// The least that any testbench could cost: the same verilated cores, fed a run's recorded pin
/// values by a bare loop that writes only the pins that change. It evaluates as often as the
/// framework does, and skips nothing.
class Floor {
 public:
  /// Runs the scenario once to record it, and once more to check that the replay gives the same
  /// outputs in every cycle. Throws std::runtime_error if the outputs differ.
  explicit Floor(const Scenario& scenario);

  /// Returns the number of cycles run.
  [[nodiscard]] Cycle replay() const;
  [[nodiscard]] Cycle cycles() const { return cycles_; }

  /// Writes the first `cycles` to the files `inputs` and `outputs`: a line for each cycle, with
  /// `replica:pin:hex` for each change. The cores power up at zero, which any simulator can repeat.
  void write_pins(const std::filesystem::path& folder, Cycle cycles) const;

 private:
  /// Calls `watch(replica, pins)` whenever a core has settled before an edge.
  template <typename Watch>
  void play(PowerUp power_up, Cycle cycles, Watch watch) const;

  ClusterOptions options_;
  Cycle cycles_ = 0;
  /// Per cycle and replica: a count, then that many pins, each an index and its new bytes.
  std::vector<std::uint8_t> changes_;
};

}  // namespace ubft::bench
