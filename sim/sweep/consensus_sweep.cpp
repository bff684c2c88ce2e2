#include <algorithm>
#include <bit>

#include "models/base/error.hpp"
#include "models/io/progress_line.hpp"
#include "sim/scenario/run.hpp"
#include "sim/sweep/sweeps.hpp"

namespace ubft {
namespace {

/// Long enough that filling and draining the pipeline count for little.
std::uint64_t proposals_for(std::uint64_t in_flight) {
  return std::min<std::uint64_t>(32 * in_flight, 16'384);
}

}  // namespace

std::vector<Curve::Column> ConsensusSweep::columns() {
  return {{"replicas"},
          {"in_flight"},
          {"decisions_per_s", Curve::Role::kHigherIsBetter},
          {"latency_p50_us", Curve::Role::kLowerIsBetter},
          {"latency_p99_us", Curve::Role::kLowerIsBetter}};
}

Plot::Labels ConsensusSweep::labels(const std::string& title) {
  return {title + " (simulated time)", "proposals in flight", "decisions per second",
          "median latency (us)"};
}

Curve ConsensusSweep::run(const Printer& print) const {
  print(fmt::format("Consensus on {}, proposing at the leader, in simulated time\n", profile.name));
  print(fmt::format("{:>9} {:>10} {:>12} {:>9} {:>9}", "replicas", "in_flight", "decisions/s",
                    "p50[us]", "p99[us]"));
  Curve curve{.columns = columns()};
  const std::size_t points = sizes.size() * static_cast<std::size_t>(std::bit_width(max_in_flight));
  const ProgressTask task([&](Cycle /*simulated*/) {
    return ProgressTask::Left::of(points - curve.rows.size(), "point");
  });
  for (const int replicas : sizes) {
    for (std::uint64_t in_flight = 1; in_flight <= max_in_flight; in_flight *= 2) {
      const Result result =
          ubft::run({.cluster = {.replicas = replicas,
                                 .profile = profile,
                                 .keep_history = false,
                                 .skip_idle = skip_idle},
                     .loads = {{.count = proposals_for(in_flight), .in_flight = in_flight}}});
      if (result.skipped) throw InputError(*result.skipped);
      if (!result.passed()) {
        throw CheckFailed(fmt::format("{} replicas, {} in flight: {}", replicas, in_flight,
                                      describe(result.failures.front())));
      }
      if (!result.latency_us) throw InputError("the core has no `output`, so it has no latency");
      const Latency& latency = *result.latency_us;
      curve.rows.push_back({replicas, in_flight, result.decisions_per_s, latency.p50, latency.p99});
      print(fmt::format("{:>9} {:>10} {:>12.0f} {:>9.2f} {:>9.2f}", replicas, in_flight,
                        result.decisions_per_s, latency.p50, latency.p99));
    }
  }
  return curve;
}

}  // namespace ubft
