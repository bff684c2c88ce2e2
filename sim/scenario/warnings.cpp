#include "sim/scenario/warnings.hpp"

namespace ubft {

void watch_effects(Scenario& scenario) {
  for (LinkFault& fault : scenario.cluster.faults) fault.effect.watch();
  for (NodeFault& fault : scenario.cluster.node_faults) fault.effect.watch();
  for (Stall& stall : scenario.cluster.stalls) stall.rule.effect.watch();
  for (Load& load : scenario.loads) load.effect.watch();
}

std::vector<std::string> warnings_for(const Scenario& scenario, const Cluster& cluster,
                                      const Result& result) {
  const ClusterOptions& options = scenario.cluster;
  const Clock clock = options.profile.clock;
  std::vector<std::string> warnings;
  const auto judge = [&](const Effect& effect, const std::string& what, Cycle start,
                         std::string_view otherwise) {
    if (effect.was_seen()) return;
    warnings.push_back(fmt::format(
        "{} never took effect: {}", what,
        start < result.cycles
            ? std::string(otherwise)
            : fmt::format("it starts at {} us, after the run's end", clock.microseconds(start))));
  };

  for (const LinkFault& fault : options.faults) {
    judge(fault.effect, fmt::format("the `{}` fault", faults::row_of(fault.kind).name),
          clock.cycles_in(fault.at), "it hit no packet");
  }
  for (const NodeFault& fault : options.node_faults) {
    judge(fault.effect,
          fmt::format("the `{}` fault of {} {}", faults::row_of(fault.kind).name,
                      fault.on_memory_node ? "memory node" : "replica", fault.node),
          clock.cycles_in(fault.at), "it hit no message");
  }
  for (std::size_t number = 0; const Stall& stall : options.stalls) {
    judge(stall.rule.effect, fmt::format("[[stall]] {}", ++number), stall.rule.at,
          "it held up no word");
  }
  for (const Load& load : scenario.loads) {
    judge(load.effect, fmt::format("a load of replica {}", load.replica), load.at,
          "nothing of it was offered to a running core");
  }
  const auto is_too_late = [&](const ScheduledProposal& it) { return it.at >= result.cycles; };
  if (const auto late = std::ranges::count_if(scenario.proposals, is_too_late); late > 0)
    warnings.push_back(fmt::format("{} of the proposals come after the run's end", late));

  if (cluster.progress().answers() != Answers::kNobody) {
    if (result.decisions == 0) warnings.emplace_back("there was no decision, so none was checked");
  } else if (result.handshakes == 0 && result.replicas_done.value_or(0) == 0) {
    warnings.emplace_back("no word moved on any stream, so none was checked");
  }
  return warnings;
}

}  // namespace ubft
