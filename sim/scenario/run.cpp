#include "sim/scenario/run.hpp"

#include <algorithm>
#include <chrono>

#include "models/base/interrupt.hpp"
#include "sim/cluster/cluster.hpp"
#include "sim/scenario/recorders.hpp"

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

void drive(Cluster& cluster, Cycle max_time, Cycle quiet_period) {
  const auto goes_on = [&] { return !cluster.stopped() && !interrupted(); };
  while (!cluster.settled() && goes_on()) {
    if (cluster.now() >= max_time) {
      Scope(cluster.context())
          .fail("progress.max_time", "the run is not over; {}", cluster.progress().standing());
      return;
    }
    cluster.step();
  }
  for (Cycle quiet = 0; quiet < quiet_period && goes_on(); ++quiet) cluster.step();
}

std::optional<std::string> reason_to_skip(const Scenario& scenario, const CoreTraits& core) {
  for (const std::string& feature : scenario.needs) {
    if (std::ranges::count(core.features, feature) == 0) {
      return fmt::format("the core does not have the feature `{}`", feature);
    }
  }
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
                .progress_stopped_at = cluster.progress_stopped_at(),
                .hung = cluster.progress().timed_out()};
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
  if (expect.max_latency_p99 && p99 > expect.max_latency_p99) {
    scope.fail("expect.max_latency_p99", "p99 is {} us, over {} us", clock.microseconds(*p99),
               clock.microseconds(*expect.max_latency_p99));
  }
  if (expect.min_decisions_per_s && result.decisions_per_s < *expect.min_decisions_per_s) {
    scope.fail("expect.min_decisions_per_s", "{:.0f} decisions/s, under {:.0f}",
               result.decisions_per_s, *expect.min_decisions_per_s);
  }
  if (expect.max_slow_decisions && result.slow_decisions > *expect.max_slow_decisions) {
    scope.fail("expect.max_slow_decisions", "the slow path made {} decisions, over {}",
               result.slow_decisions, *expect.max_slow_decisions);
  }
}

}  // namespace

Result run(const Scenario& scenario, const Recording& recording, const CoreDesign& design) {
  const auto started = std::chrono::steady_clock::now();
  const Scenario whole = scenario.resolved(design.traits());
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

  drive(cluster, whole.max_time, *whole.quiet_period);
  Result result = measure(cluster, options);
  if (interrupted()) {
    cluster.close_waves();
    recorders.finish(result, "interrupted");
    throw Interrupted(fmt::format("interrupted in cycle {}", result.cycles));
  }
  cluster.judge_leftovers(*whole.quiet_period);
  // After a failure the figures are of half a run, and would only fail again.
  if (cluster.failures().empty())
    check_expectations(cluster, whole.expect, result, options.profile.clock);
  result.failures = cluster.failures();

  for (const Waiver& waiver : cluster.options().waivers) {
    result.waived.push_back({waiver, cluster.context().times_broken(waiver.check)});
  }
  cluster.close_waves(recording.aftermath);
  recorders.finish(result, result.passed() ? "pass" : "fail");
  result.rtl_hash = design.rtl_hash();
  result.wall_s = std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
  return result;
}

}  // namespace ubft
