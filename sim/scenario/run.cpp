#include "sim/scenario/run.hpp"

#include <algorithm>
#include <chrono>

#include "models/base/interrupt.hpp"
#include "models/faults/words.hpp"
#include "sim/cluster/defaults.hpp"
#include "sim/scenario/final_memory.hpp"
#include "sim/scenario/scenario_run.hpp"
#include "sim/scenario/warnings.hpp"

namespace ubft {
namespace {

void watch_order(Cluster& cluster, const std::vector<std::uint32_t>& order) {
  int judged = 0;
  while (!cluster.is_correct(judged)) ++judged;
  KvStore& kvstore = cluster.replica(judged).kvstore();
  kvstore.on_apply([&, scope = Scope(cluster.context(), {}, judged)](const Decision& decision) {
    const std::uint64_t position = kvstore.applied();
    if (position < order.size() && decision.m != order[position]) {
      scope.fail("expect.order", "decision {} is {}, not {}", position, decision.m, order[position])
          .word(Decision::kFields, decision.pack().bytes)
          .expect("m", order[position]);
    }
  });
}

/// A log names a copy of a replica by its node, which comes after the memory nodes.
KvStore& kvstore_of(Cluster& cluster, int node) {
  const int replicas = cluster.options().replicas;
  const int index = node < replicas ? node : node - cluster.design().traits().memory_nodes;
  if (node >= replicas && (index < replicas || node >= cluster.network().nodes()))
    throw InputError(fmt::format("node {} has no kvstore", node));
  return cluster.replica(index).kvstore();
}

/// How long a request may wait for its data: the quiet period, capped at half of `run_for` so that
/// a short run is still checked. Even without a quiet period, a run may end between two beats.
Cycle patience_of(const Scenario& scenario) {
  constexpr Cycle kLeast = 16;
  return std::min(std::max(*scenario.quiet_period, kLeast), scenario.run_for.value_or(kNever) / 2);
}

std::optional<std::string> reason_to_skip(const Scenario& scenario, const CoreTraits& core) {
  for (const std::string& feature : scenario.needs) {
    if (!core.has(feature)) return fmt::format("the core does not have the feature `{}`", feature);
  }
  if (proposes(scenario) && !core.has(Port::kInput)) return "the core has no `input` for proposals";
  return unsupported(scenario.cluster, core);
}

Scenario watched(Scenario scenario) {
  watch_effects(scenario);
  return scenario;
}

Result measure(Cluster& cluster, const ClusterOptions& options) {
  const Clock clock = options.profile.clock;
  const Statistics& statistics = cluster.statistics();
  Result result{.seed = options.seed,
                .cycles = cluster.now(),
                .digest = cluster.digest(),
                .decisions = cluster.progress().decided(),
                .first_rounds = statistics.first_rounds(),
                .handshakes = cluster.handshakes(),
                .network = cluster.network().counters(),
                .fast_decisions = statistics.fast_decisions(),
                .slow_decisions = statistics.slow_decisions(),
                .views = cluster.view(),
                .not_checked = cluster.context().skipped(),
                .progress_stopped_at = cluster.progress_stopped_at(),
                .hung = cluster.progress().timed_out(),
                .skipped_cycles = cluster.skipped_cycles(),
                .events = cluster.events(),
                .events_left_out = cluster.events_left_out()};
  for_each_fault(cluster.options(),
                 [&](const auto& fault) { result.fault_spans.push_back(fault.span()); });
  for (std::size_t index = 0; const NodeFault& fault : cluster.options().node_faults) {
    if (fault.lies()) result.lies.push_back({fault, cluster.lies_arrived(index)});
    ++index;
  }
  if (options.explain_wakefulness) result.why_awake = cluster.why_awake();
  if (cluster.design().traits().can_be_done) {
    result.replicas_done = 0;
    for (int id = 0; id < options.replicas; ++id)
      *result.replicas_done += cluster.replica(id).is_done() ? 1 : 0;
  }
  if (statistics.busy_cycles() > 0) {
    result.decisions_per_s =
        static_cast<double>(result.decisions) * 1e6 / clock.microseconds(statistics.busy_cycles());
  }
  if (statistics.latency(0)) {
    const auto within = [&](unsigned percent) {
      return clock.microseconds(*statistics.latency(percent));
    };
    result.latency_us = {within(0), within(50), within(99), within(100)};
  }
  return result;
}

void check_expectations(Cluster& cluster, const Expectations& expect, const Result& result,
                        Clock clock) {
  const Scope scope(cluster.context());
  if (expect.order && expect.order->size() != result.decisions) {
    scope.fail("expect.order", "there were {} decisions, but `order` has {}", result.decisions,
               expect.order->size());
  }
  if (expect.decisions && *expect.decisions != result.decisions) {
    scope.fail("expect.decisions", "there were {} decisions, not {}", result.decisions,
               *expect.decisions);
  }
  const auto bound_latency = [&](Check check, Cycle most, unsigned percent, std::string_view name) {
    const std::optional<Cycle> latency = cluster.statistics().latency(percent);
    if (!latency) {
      scope.fail(check, "no proposal was answered, so there is no latency");
    } else if (*latency > most) {
      scope.fail(check, "{} is {} us, over {} us", name, clock.microseconds(*latency),
                 clock.microseconds(most));
    }
  };
  if (expect.max_latency_p99)
    bound_latency("expect.max_latency_p99", *expect.max_latency_p99, 99, "p99");
  if (expect.max_latency)
    bound_latency("expect.max_latency", *expect.max_latency, 100, "the longest latency");
  if (expect.max_views && !cluster.shows_its_view()) {
    scope.fail("expect.max_views", "the core has no status output for its view");
  } else if (expect.max_views && result.views > *expect.max_views) {
    scope.fail("expect.max_views", "a replica entered view {}, over {}", result.views,
               *expect.max_views);
  }
  const auto has_decisions = [&](Check check) {
    if (result.decisions == 0) scope.fail(check, "there was no decision to measure");
    return result.decisions > 0;
  };
  if (expect.min_decisions_per_s && has_decisions("expect.min_decisions_per_s") &&
      result.decisions_per_s < *expect.min_decisions_per_s) {
    scope.fail("expect.min_decisions_per_s", "{:.0f} decisions/s, under {:.0f}",
               result.decisions_per_s, *expect.min_decisions_per_s);
  }
  if (expect.max_slow_decisions && has_decisions("expect.max_slow_decisions") &&
      result.slow_decisions > *expect.max_slow_decisions) {
    scope.fail("expect.max_slow_decisions", "the slow path made {} decisions, over {}",
               result.slow_decisions, *expect.max_slow_decisions);
  }
  if (expect.min_slow_decisions && result.slow_decisions < *expect.min_slow_decisions) {
    scope.fail("expect.min_slow_decisions", "the slow path made {} decisions, under {}",
               result.slow_decisions, *expect.min_slow_decisions);
  }
  for (const auto& [fault, arrived] : result.lies) {
    if (arrived >= expect.min_lies.value_or(0)) continue;
    scope.fail("expect.min_lies", "{} lies from {} reached a correct replica, under {}", arrived,
               name_of(fault), *expect.min_lies);
  }
  for (const MemoryBlock& block : expect.memory) expect_memory(cluster, block);
}

}  // namespace

bool ScenarioRun::is_skipped(const Scenario& scenario, const CoreDesign& design) {
  return reason_to_skip(scenario.resolved(design.traits()), design.traits()).has_value();
}

ScenarioRun::ScenarioRun(const Scenario& scenario, const Recording& recording,
                         const CoreDesign& design)
    : whole_(watched(scenario.resolved(design.traits()))),
      saves_memory_(recording.saves_memory),
      recorders_(whole_, recording, design),
      cluster_(whole_.cluster, design) {
  recorders_.attach(cluster_);
  for (const Load& load : whole_.loads) cluster_.add(load);
  for (const auto& [replica, at, proposal] : whole_.proposals) {
    kvstore_of(cluster_, replica).propose(proposal, at);
  }
  if (whole_.expect.order) watch_order(cluster_, *whole_.expect.order);

  for (const MemoryBlock& block : whole_.expect.memory) require_in_memory(cluster_, block);
  for (const MemoryBlock& block : whole_.saves) require_in_memory(cluster_, block);
  driver_.emplace(cluster_, whole_);
}

Result ScenarioRun::judge() {
  Result result = measure(cluster_, whole_.cluster);
  cluster_.judge_leftovers(patience_of(whole_), whole_.run_for.has_value());
  // After a failure the figures cover only part of the run, so expectations would only fail too.
  if (cluster_.failures().empty())
    check_expectations(cluster_, whole_.expect, result, whole_.cluster.profile.clock);
  result.failures = cluster_.failures();
  if (result.passed()) result.warnings = warnings_for(whole_, cluster_, result);
  // A fault that is still waiting to heal may be why the cluster hung.
  if (result.passed() || result.hung) warn_of_unhealed_faults(cluster_, result.warnings);

  for (const Waiver& waiver : cluster_.options().waivers) {
    result.waived.push_back({waiver, cluster_.context().times_broken(waiver.check)});
  }
  return result;
}

Result ScenarioRun::finish() {
  if (interrupted()) {
    Result partial = measure(cluster_, whole_.cluster);
    record(partial, "interrupted");
    throw Interrupted(fmt::format("interrupted in cycle {}", partial.cycles));
  }
  Result result = judge();
  for (const MemoryBlock& block : whole_.saves) {
    if (saves_memory_) save_memory(cluster_, block);
  }
  record(result, result.passed() ? "pass" : "fail");
  return result;
}

void ScenarioRun::record(Result& result, std::string_view verdict) {
  cluster_.close_waves();
  result.rtl_hash = cluster_.design().rtl_hash();
  result.wall_s = std::chrono::duration<double>(std::chrono::steady_clock::now() - began_).count();
  recorders_.finish(result, verdict);
}

Result run(const Scenario& scenario, const Recording& recording, const CoreDesign& design) {
  if (const auto reason = reason_to_skip(scenario.resolved(design.traits()), design.traits()))
    return {.seed = scenario.cluster.seed, .rtl_hash = design.rtl_hash(), .skipped = reason};
  ScenarioRun running(scenario, recording, design);
  while (running.advance()) {
  }
  return running.finish();
}

}  // namespace ubft
