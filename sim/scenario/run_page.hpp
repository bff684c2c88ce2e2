#pragma once

#include "models/io/files.hpp"
#include "sim/cluster/cluster.hpp"
#include "sim/report/port_activity.hpp"
#include "sim/report/round_recorder.hpp"
#include "sim/report/trend.hpp"
#include "sim/scenario/result.hpp"

namespace ubft {

/// Internal. Writes one self-contained HTML page about a run.
class RunPage {
 public:
  /// `scenario` must be resolved, and outlive the page.
  RunPage(const std::filesystem::path& file, const Scenario& scenario, const CoreDesign& design,
          bool shows_ports);

  void attach(Cluster& cluster);
  void finish(const Result& result, std::string_view verdict);

 private:
  OutputFile file_;
  const Scenario* scenario_;
  RoundRecorder slowest_;
  std::optional<PortActivity> ports_;
  std::optional<Trend> trend_;
};

}  // namespace ubft
