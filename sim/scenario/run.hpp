#pragma once

#include "sim/core/design.hpp"
#include "sim/scenario/result.hpp"
#include "sim/scenario/scenario.hpp"

namespace ubft {

/// What to write down beside the result. Waves are among the cluster's options.
struct Recording {
  std::filesystem::path log;
  bool log_memory = false;
  std::filesystem::path pcap;
};

/// Runs until every decision is in and the quiet period has passed, or until the first failure.
Result run(const Scenario& scenario, const Recording& recording = {},
           const CoreDesign& design = linked_design());

}  // namespace ubft
