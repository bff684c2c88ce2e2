// Internal. What a run that passed has not shown, since it never happened.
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
