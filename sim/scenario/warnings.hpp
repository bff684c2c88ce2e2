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

/// Adds a warning for each fault that is still waiting for the event that heals it.
void warn_of_unhealed_faults(const Cluster& cluster, std::vector<std::string>& warnings);

}  // namespace ubft
