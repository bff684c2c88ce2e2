#pragma once

#include <chrono>

#include "sim/scenario/driver.hpp"
#include "sim/scenario/recorders.hpp"

namespace ubft {

/// Internal. run() in parts, for a caller that has work to do in the middle of a run.
class ScenarioRun {
 public:
  /// Whether the core lacks what the scenario needs. Only run() takes such a scenario.
  static bool is_skipped(const Scenario& scenario, const CoreDesign& design);

  ScenarioRun(const Scenario& scenario, const Recording& recording, const CoreDesign& design);

  [[nodiscard]] Cluster& cluster() { return cluster_; }

  /// Call until it returns false, and then call one of the two below.
  bool advance() { return driver_->advance(); }
  /// Makes the last checks, and touches no output file.
  Result judge();
  /// Makes the last checks, and completes the output files. Throws Interrupted.
  Result finish();

 private:
  /// Completes the result and the output files.
  void record(Result& result, std::string_view verdict);

  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  Scenario whole_;
  bool saves_memory_;
  Recorders recorders_;
  Cluster cluster_;
  std::optional<Driver> driver_;  // made once the cluster has its loads
};

}  // namespace ubft
