#include "sim/scenario/warnings.hpp"

#include <algorithm>
#include <iterator>

#include "models/faults/words.hpp"
#include "sim/cluster/defaults.hpp"

namespace ubft {
namespace {

std::string_view why_it_never_started(const Triggers& triggers, bool has_until) {
  if (!triggers.on) return "its `heal_on` event came before its start";
  const bool has_deadline = has_until || (triggers.heal_on && !triggers.heal_on->is_message());
  return has_deadline ? "its `on` event did not come before its end" : "its `on` event never came";
}

template <typename Fault>
bool awaits_its_healing(const Fault& fault) {
  return fault.triggers.heal_on && fault.span().end.time() == fault.until;
}

}  // namespace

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

  for_each_fault(cluster.options(), [&]<typename Fault>(const Fault& fault) {
    const Picoseconds start = fault.span().start.time();
    if (start != kNever) {
      judge(fault.effect, name_of(fault), clock.cycles_in(start),
            std::is_same_v<Fault, LinkFault> ? "it hit no packet" : "it hit no message");
    } else {
      judge(fault.effect, name_of(fault), 0,
            why_it_never_started(fault.triggers, fault.until != kNever));
    }
  });
  for (const auto& [fault, arrived] : result.lies) {
    if (arrived == 0 && fault.effect.was_seen())
      warnings.push_back(fmt::format("no lie from {} reached a correct replica", name_of(fault)));
  }
  const Picoseconds last_cycle = clock.time_of(result.cycles - 1);
  for (const NodeFault& fault : cluster.options().node_faults) {
    if (fault.restarts() && fault.span().holds(last_cycle) && !awaits_its_healing(fault))
      warnings.push_back(name_of(fault) + " never led to a restart: the run ended first");
  }
  std::ranges::move(cluster.warnings_of_restarts(), std::back_inserter(warnings));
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

void warn_of_unhealed_faults(const Cluster& cluster, std::vector<std::string>& warnings) {
  const Picoseconds now = cluster.options().profile.clock.time_of(cluster.now());
  for_each_fault(cluster.options(), [&](const auto& fault) {
    if (fault.span().holds(now) && awaits_its_healing(fault))
      warnings.push_back(name_of(fault) + " never healed: its `heal_on` event never came");
  });
}

}  // namespace ubft
