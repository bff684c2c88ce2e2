#pragma once

#include "models/io/progress_line.hpp"
#include "sim/cluster/cluster.hpp"
#include "sim/scenario/scenario.hpp"

namespace ubft {

/// Internal. Whether the scenario has a load or a proposal.
bool proposes(const Scenario& scenario);

/// Internal. Clocks a cluster for as long as a scenario asks, a stretch at a time.
class Driver {
 public:
  /// The scenario must be resolved, and the cluster must have its loads.
  Driver(Cluster& cluster, const Scenario& scenario);

  /// Simulates about a thousand busy cycles. Returns false once the run is over or interrupted.
  bool advance();

 private:
  bool step();
  [[nodiscard]] ProgressTask::Left left() const;

  Cluster* cluster_;
  bool awaits_done_;
  Cycle max_time_;
  Cycle quiet_period_;
  std::optional<Cycle> end_;  // known once the quiet period has begun, or from `run_for`
  bool is_set_time_;
  std::uint64_t proposals_;
  ProgressMeter meter_;
  std::optional<ProgressTask> task_;
};

}  // namespace ubft
