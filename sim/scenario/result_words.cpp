#include "sim/scenario/result_words.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "models/base/error.hpp"
#include "models/faults/words.hpp"
#include "models/io/escape.hpp"
#include "sim/scenario/scenario.hpp"

namespace ubft {
namespace {

std::string_view group_of(std::string_view check) { return check.substr(0, check.find('.') + 1); }

/// Whether any check whose name starts with `prefix` has run.
bool has_run(const Result& result, std::string_view prefix) {
  return std::ranges::any_of(kChecks, [&](const CheckInfo& it) {
    return it.name.starts_with(prefix) &&
           std::ranges::count(result.not_checked, it.name, &SkippedCheck::check) == 0;
  });
}

std::string what_was_checked(const Result& result) {
  std::string list = "bus rules";
  if (has_run(result, "meta.") || has_run(result, "decision.")) list += ", layouts";
  if (has_run(result, "consensus.agreement")) list += ", agreement";
  if (has_run(result, "consensus.input_order")) list += ", order";
  if (has_run(result, "progress.timeout")) list += ", progress";
  return list + " and RTL assertions";
}

std::string replicas_in_words(int count) {
  return fmt::format("{} {}", count, count == 1 ? "replica" : "replicas");
}

/// A line for each reason, with `group.*` for a group of which no check has run.
std::vector<std::string> what_was_not_checked(const Result& result) {
  std::vector<std::string> lines;
  std::vector<std::string> names;
  for (auto it = result.not_checked.begin(); it != result.not_checked.end(); ++it) {
    const std::string_view group = group_of(it->check);
    const std::string name =
        has_run(result, group) ? std::string(it->check) : fmt::format("{}*", group);
    if (std::ranges::count(names, name) == 0) names.push_back(name);
    if (it + 1 != result.not_checked.end() && it[1].reason == it->reason) continue;
    lines.push_back(fmt::format("{}: {}", fmt::join(names, ", "), it->reason));
    names.clear();
  }
  return lines;
}

}  // namespace

std::string heading_of(const Scenario& scenario, const Result& result) {
  return fmt::format("{}: {} on {}, seed {}", printable(scenario.name),
                     replicas_in_words(scenario.cluster.replicas), scenario.cluster.profile.name,
                     result.seed);
}

std::vector<std::pair<std::string_view, std::string>> figures_of(const Result& result,
                                                                 Clock clock) {
  std::vector<std::pair<std::string_view, std::string>> figures;
  const auto add = [&](std::string_view label, const std::string& value) {
    figures.emplace_back(label, value);
  };
  if (has_run(result, "decision.")) {
    add("decisions", fmt::format("{} at {}", result.decisions,
                                 has_run(result, "consensus.agreement") ? "every correct replica"
                                                                        : "their proposers"));
  }
  if (result.replicas_done) add("done", "at " + replicas_in_words(*result.replicas_done));
  if (result.slow_decisions > 0 || result.views > 0) {
    add("paths", fmt::format("{} fast, {} slow; the last view is {}", result.fast_decisions,
                             result.slow_decisions, result.views));
  }
  if (const auto& latency = result.latency_us) {
    add("latency", fmt::format("min {:.2f}, p50 {:.2f}, p99 {:.2f}, max {:.2f} us (simulated)",
                               latency->min, latency->p50, latency->p99, latency->max));
    add("throughput",
        fmt::format("{:.3g} million decisions/s (simulated)", result.decisions_per_s / 1e6));
  }
  const NetworkCounters& network = result.network;
  if (!result.latency_us && network.bytes > 0) {
    add("rdma", fmt::format("{} writes and {} reads moved {} bytes, at {:.3g} Gbit/s (simulated)",
                            network.writes, network.reads, network.bytes, network.gbit_s()));
  }
  add("network",
      fmt::format("{} packets, {} lost, {} sent again; {} queue pair errors", network.packets,
                  network.lost, network.retransmitted, network.queue_pair_errors));
  for (const auto& [fault, arrived] : result.lies)
    add("lies", fmt::format("{} reached a correct replica from {}", arrived, name_of(fault)));
  add("checked", fmt::format("{} handshakes: {}", result.handshakes, what_was_checked(result)));
  for (const std::string& line : what_was_not_checked(result)) add("not checked", line);
  for (const auto& [waiver, times_broken] : result.waived) {
    add("waived",
        fmt::format("{}, broken {} times: {}", waiver.check, times_broken, quote(waiver.reason)));
  }
  add("speed", fmt::format("{} cycles ({:.1f} us) in {:.3f} s of wall time, {:.0f} k cycles/s",
                           result.cycles, clock.microseconds(result.cycles), result.wall_s,
                           static_cast<double>(result.cycles) / result.wall_s / 1e3));
  if (result.skipped_cycles > 0) {
    add("skipped", fmt::format("{} idle cycles, {}% of the run", result.skipped_cycles,
                               100 * result.skipped_cycles / result.cycles));
  }
  add("digest", result.digest);
  return figures;
}

}  // namespace ubft
