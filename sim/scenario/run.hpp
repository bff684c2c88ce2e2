#pragma once

#include "sim/kernel/design.hpp"
#include "sim/scenario/result.hpp"
#include "sim/scenario/scenario.hpp"

namespace ubft {

/// What to write down beside the result. Waves are among the cluster's options.
struct Recording {
  std::filesystem::path log;
  bool log_memory = false;
  std::filesystem::path pcap;
  std::filesystem::path timeline;

  /// An SVG of `chart_rounds` rounds, from `chart_first_k` or else the first.
  std::filesystem::path chart;
  std::optional<std::uint32_t> chart_first_k;
  std::uint32_t chart_rounds = 1;

  /// Whether to fill in the result's `ports`.
  bool ports = false;

  /// Your own, which must outlive the run.
  std::vector<Observer*> observers;

  /// Internal. Cycles for which the waves go on after the run.
  Cycle aftermath = 0;
  /// Internal. Whether to fill in the result's `reached`.
  bool reached = false;

  /// Whether to write the scenario's `saves`.
  bool saves_memory = false;
};

/// Runs until every decision is in, or without proposals until every replica is done, and then for
/// the quiet period; or for the scenario's `run_for`. The first failure ends it.
Result run(const Scenario& scenario, const Recording& recording = {},
           const CoreDesign& design = linked_design());

/// For a test: as run(), but a failure leaves a bundle and throws CheckFailed with its report.
Result run_to_pass(const Scenario& scenario, const CoreDesign& design = linked_design());

}  // namespace ubft
