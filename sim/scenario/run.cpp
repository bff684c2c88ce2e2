#include "sim/scenario/run.hpp"

#include <algorithm>
#include <chrono>

#include "models/base/interrupt.hpp"
#include "sim/cluster/cluster.hpp"
#include "sim/cluster/defaults.hpp"
#include "sim/scenario/final_memory.hpp"
#include "sim/scenario/recorders.hpp"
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

bool proposes(const Scenario& scenario) {
  return !scenario.loads.empty() || !scenario.proposals.empty();
}

bool goes_on(const Cluster& cluster) { return !cluster.stopped() && !interrupted(); }

void run_until(Cluster& cluster, Cycle end) {
  while (cluster.now() < end && goes_on(cluster)) cluster.advance(end);
}

void fail_as_late(Cluster& cluster, const std::string& standing) {
  Scope(cluster.context()).fail("progress.max_time", "the run is not over; {}", standing);
}

/// These two return false if time ran out.
bool run_until_settled(Cluster& cluster, Cycle max_time) {
  for (; !cluster.settled() && goes_on(cluster); cluster.advance(max_time)) {
    if (cluster.now() < max_time) continue;
    fail_as_late(cluster, cluster.progress().standing());
    return false;
  }
  return true;
}

bool run_until_done(Cluster& cluster, Cycle max_time) {
  // A kernel that keeps sending never times out, and must not hold up a regression for ever.
  constexpr Cycle kMostTimeouts = 100;
  if (max_time == kNever) max_time = kMostTimeouts * *cluster.options().progress_timeout;
  for (; !cluster.done() && goes_on(cluster); cluster.advance_towards_done(max_time)) {
    if (cluster.now() < max_time) continue;
    fail_as_late(cluster, cluster.who_is_not_done());
    return false;
  }
  return true;
}

void run_for_a_set_time(Cluster& cluster, const Scenario& scenario) {
  if (!proposes(scenario)) {
    cluster.context().skip("progress.timeout", "with `run_for`, nothing has to be done");
  } else if (*scenario.run_for <= *cluster.options().progress_timeout) {
    cluster.context().skip("progress.timeout", "`run_for` ends within `progress_timeout`");
  }
  run_until(cluster, *scenario.run_for);
}

void drive(Cluster& cluster, const Scenario& scenario) {
  if (proposes(scenario)) cluster.keep_kernels_running();
  if (scenario.run_for) return run_for_a_set_time(cluster, scenario);
  const bool awaits_done = cluster.design().traits().can_be_done && !proposes(scenario);
  if ((awaits_done ? run_until_done : run_until_settled)(cluster, scenario.max_time))
    run_until(cluster, cluster.now() + *scenario.quiet_period);
}

/// How long a request may wait for its data: the quiet period, capped at half of `run_for` so that
/// a short run is still checked.
Cycle patience_of(const Scenario& scenario) {
  return std::min(*scenario.quiet_period, scenario.run_for.value_or(kNever) / 2);
}

std::optional<std::string> reason_to_skip(const Scenario& scenario, const CoreTraits& core) {
  for (const std::string& feature : scenario.needs) {
    if (!core.has(feature)) return fmt::format("the core does not have the feature `{}`", feature);
  }
  if (proposes(scenario) && !core.has(Port::kInput)) return "the core has no `input` for proposals";
  return unsupported(scenario.cluster, core);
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
                .hung = cluster.progress().timed_out()};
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
  const std::optional<Cycle> p99 = cluster.statistics().latency(99);
  if (expect.max_latency_p99 && !p99) {
    scope.fail("expect.max_latency_p99", "no proposal was answered, so there is no latency");
  } else if (expect.max_latency_p99 && p99 > expect.max_latency_p99) {
    scope.fail("expect.max_latency_p99", "p99 is {} us, over {} us", clock.microseconds(*p99),
               clock.microseconds(*expect.max_latency_p99));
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
  for (const MemoryBlock& block : expect.memory) expect_memory(cluster, block);
}

}  // namespace

Result run(const Scenario& scenario, const Recording& recording, const CoreDesign& design) {
  const auto started = std::chrono::steady_clock::now();
  Scenario whole = scenario.resolved(design.traits());
  watch_effects(whole);
  const ClusterOptions& options = whole.cluster;
  if (const auto reason = reason_to_skip(whole, design.traits())) {
    return {.seed = options.seed, .rtl_hash = design.rtl_hash(), .skipped = reason};
  }

  Recorders recorders(whole, recording, design);
  Cluster cluster(options, design);
  recorders.attach(cluster);
  for (const Load& load : whole.loads) cluster.add(load);
  for (const auto& [replica, at, proposal] : whole.proposals) {
    kvstore_of(cluster, replica).propose(proposal, at);
  }
  if (whole.expect.order) watch_order(cluster, *whole.expect.order);

  for (const MemoryBlock& block : whole.expect.memory) require_in_memory(cluster, block);
  for (const MemoryBlock& block : whole.saves) require_in_memory(cluster, block);

  drive(cluster, whole);
  Result result = measure(cluster, options);
  if (interrupted()) {
    cluster.close_waves();
    recorders.finish(result, "interrupted");
    throw Interrupted(fmt::format("interrupted in cycle {}", result.cycles));
  }
  cluster.judge_leftovers(patience_of(whole), whole.run_for.has_value());
  // After a failure the figures cover only part of the run, so expectations would only fail too.
  if (cluster.failures().empty())
    check_expectations(cluster, whole.expect, result, options.profile.clock);
  result.failures = cluster.failures();
  if (result.passed()) result.warnings = warnings_for(whole, cluster, result);

  for (const Waiver& waiver : cluster.options().waivers) {
    result.waived.push_back({waiver, cluster.context().times_broken(waiver.check)});
  }
  for (const MemoryBlock& block : whole.saves) {
    if (recording.saves_memory) save_memory(cluster, block);
  }
  cluster.close_waves(recording.aftermath);
  recorders.finish(result, result.passed() ? "pass" : "fail");
  result.rtl_hash = design.rtl_hash();
  result.wall_s = std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
  return result;
}

}  // namespace ubft
