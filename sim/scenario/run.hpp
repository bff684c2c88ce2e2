#pragma once

#include "sim/kernel/design.hpp"
#include "sim/scenario/result.hpp"
#include "sim/scenario/scenario.hpp"

namespace ubft {

/// What to record besides the result. Waves are set in ClusterOptions.
struct Recording {
  std::filesystem::path log;
  bool log_memory = false;
  std::filesystem::path pcap;
  std::filesystem::path timeline;

  /// An SVG chart of `chart_rounds` rounds. It starts at `chart_first_k`, or at the first round.
  std::filesystem::path chart;
  std::optional<std::uint32_t> chart_first_k;
  std::uint32_t chart_rounds = 1;

  /// Whether to fill in the result's `ports`.
  bool ports = false;

  /// Your own observers, which must outlive the run.
  std::vector<Observer*> observers;

  /// Internal. Whether to fill in the result's `reached`.
  bool reached = false;

  /// Whether to write the scenario's `saves`.
  bool saves_memory = false;

  /// Whether the chart shows the round with the highest latency, in place of those chosen above.
  bool chart_slowest = false;
  /// Whether the timeline also shows the reads of memory that has not changed since the last read.
  bool timeline_polls = false;
  /// One self-contained page about the run.
  std::filesystem::path html;
  /// Whether that page shows port activity, which keeps the run from skipping idle cycles.
  bool html_ports = true;
};

/// Runs until every proposal is decided (or, without proposals, until every replica is done), and
/// then for the quiet period. If the scenario sets `run_for`, runs that long instead. The first
/// failure ends the run.
Result run(const Scenario& scenario, const Recording& recording = {},
           const CoreDesign& design = linked_design());

/// For a test: as run(), but a failure leaves a bundle and throws CheckFailed with its report.
Result run_to_pass(const Scenario& scenario, const CoreDesign& design = linked_design());

}  // namespace ubft
