// The entry points for C++ tests. On failure, each gives the same bundle and report as `run`.
#include <algorithm>
#include <cerrno>

#include "sim/cluster/cluster.hpp"
#include "sim/debug/bundle.hpp"

namespace ubft {
namespace {

/// What the test has asked of the cluster so far.
Scenario scenario_of(Cluster& cluster) {
  Scenario scenario{
      .name = fmt::format("{}-{}", program_invocation_short_name, cluster.digest().substr(0, 8)),
      .cluster = cluster.options(),
      .quiet_period = cluster.now()};
  if (cluster.was_finished_to_pass()) scenario.run_for = cluster.now();
  // Remove the core's own waivers, which come first, because the replay adds them again.
  std::vector<Waiver>& waivers = scenario.cluster.waivers;
  waivers.erase(waivers.begin(), waivers.begin() + std::ssize(cluster.design().traits().waivers));
  for (int id = 0; id < scenario.cluster.replicas; ++id) {
    const KvStore::Journal& journal = *cluster.replica(id).kvstore().journal();
    std::ranges::copy(journal.loads, std::back_inserter(scenario.loads));
    std::ranges::copy(journal.proposals, std::back_inserter(scenario.proposals));
  }
  return scenario;
}

}  // namespace

std::string leave_bundle(Cluster& cluster) {
  Result failed{.cycles = cluster.now(),
                .digest = cluster.digest(),
                .failures = cluster.failures(),
                .progress_stopped_at = cluster.progress_stopped_at(),
                .hung = cluster.progress().timed_out()};
  const std::string report = cluster.options().keep_history
                                 ? investigate(scenario_of(cluster), failed, cluster.design())
                                 : "";
  return '\n' + describe(failed.failures) + report;
}

Result run_to_pass(const Scenario& scenario, const CoreDesign& design) {
  Result result = run(scenario, {}, design);
  if (result.skipped) throw InputError(*result.skipped);
  if (result.passed()) return result;
  const std::string report = investigate(scenario, result, design);
  throw CheckFailed('\n' + describe(result.failures) + report);
}

}  // namespace ubft
