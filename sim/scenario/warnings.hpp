// Internal. Warnings about what a passing run did not test, such as a fault that never took effect.
#pragma once

#include "sim/cluster/cluster.hpp"
#include "sim/scenario/result.hpp"
#include "sim/scenario/scenario.hpp"

namespace ubft {

/// Call before the cluster is made.
void watch_effects(Scenario& scenario);

std::vector<std::string> warnings_for(const Scenario& scenario, const Cluster& cluster,
                                      const Result& result);

}  // namespace ubft
