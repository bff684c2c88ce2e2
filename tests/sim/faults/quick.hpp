#pragma once

#include <gmock/gmock.h>

#include "sim/cluster/cluster.hpp"
#include "sim/scenario/run.hpp"

namespace ubft {

/// That scenario, with a quick signer and short timers unless it sets its own. Each of its lies
/// must arrive.
inline Scenario quick(const std::string& text) {
  Scenario scenario = Scenario::parse(R"(
      profile = "generic-100g"
      quiet_period = 1000
      roce = {timeout = "8us", retries = 1}
      signer = {sign = "200ns", verify = "400ns", interval = 8, hash = 8}
      )" + text);
  scenario.cluster.keep_history = true;
  if (std::ranges::any_of(scenario.cluster.node_faults, &NodeFault::lies))
    scenario.expect.min_lies = scenario.expect.min_lies.value_or(1);
  HostSettings& core = scenario.cluster.core;
  const auto size = static_cast<Cycle>(scenario.cluster.replicas);
  core.slow_path_timeout = core.slow_path_timeout.value_or(2000);
  core.retry_period = core.retry_period.value_or(1500 * size);
  core.view_timeout = core.view_timeout.value_or(2000 * size * size);
  return scenario;
}

/// Twelve proposals at each replica.
inline Scenario with_load_everywhere(Scenario scenario) {
  for (int replica = 0; replica < scenario.cluster.replicas; ++replica) {
    scenario.loads.push_back({.replica = replica, .count = 12, .in_flight = 6});
  }
  return scenario;
}

}  // namespace ubft
