#include <fmt/color.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "models/base/error.hpp"
#include "models/io/escape.hpp"
#include "sim/scenario/result.hpp"
#include "sim/scenario/scenario.hpp"
#include "sim/scenario/warnings.hpp"

namespace ubft {
namespace {

std::string rounds_table(const Result& result, Clock clock) {
  if (result.first_rounds.empty()) return {};
  constexpr std::string_view kRow = "{:>10}  {:>10}  {:>8}  {:>12}  {:>12}  {:>10}\n";
  const auto time = [&](Cycle cycles) {
    return fmt::format("{:.2f} us", clock.microseconds(cycles));
  };
  std::string table = fmt::format(kRow, "k", "value", "proposer", "proposed", "decided", "latency");
  for (const Round& round : result.first_rounds) {
    table +=
        fmt::format(kRow, round.decision.k, round.decision.m, round.replica, time(round.proposed),
                    time(round.decided), time(round.decided - round.proposed));
  }
  if (result.decisions > result.first_rounds.size()) {
    table +=
        fmt::format("{:>10}  and {} more\n", "...", result.decisions - result.first_rounds.size());
  }
  return table + '\n';
}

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

std::string figures(const Result& result, Clock clock) {
  std::string text;
  const auto add = [&](std::string_view label, const std::string& value) {
    text += fmt::format("{:<11} {}\n", label, value);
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
  return text;
}

std::string ports_table(const PortSummary& summary) {
  std::string table = fmt::format("{:>7}  {:<18} {:>8} {:>8} {:>8} {:>8}\n", "replica", "port",
                                  "transfer", "stall", "starve", "idle");
  for (const PortCycles& it : summary.ports) {
    table += fmt::format("{:>7}  {:<18} {:>7.1f}% {:>7.1f}% {:>7.1f}% {:>7.1f}%\n", it.replica,
                         it.port, it.percent(it.transfer), it.percent(it.stall),
                         it.percent(it.starve), it.percent(it.idle));
  }
  return fmt::format("{}\nThe bottleneck is {}.\n\n", table, summary.bottleneck);
}

}  // namespace

std::string to_summary(const Scenario& scenario, const Result& result, bool in_colour) {
  const ClusterOptions& cluster = scenario.cluster;
  std::string text =
      fmt::format("{}: {} on {}, seed {}\n\n", printable(scenario.name),
                  replicas_in_words(cluster.replicas), cluster.profile.name, result.seed);
  if (result.skipped) return text + "SKIP: " + *result.skipped + '\n';
  text +=
      rounds_table(result, cluster.profile.clock) + figures(result, cluster.profile.clock) + '\n';
  if (result.ports) text += ports_table(*result.ports);
  if (!result.why_awake.empty()) text += result.why_awake + '\n';
  if (result.rounds_charted == 0)
    text += "The chart is empty: none of the chosen rounds began.\n\n";
  for (const std::string& warning : result.warnings) text += "warning: " + warning + '\n';
  return text + describe(result.failures) + verdict_line(result.passed(), in_colour);
}

std::string verdict_line(bool passed, bool in_colour) {
  const auto colour = passed ? fmt::terminal_color::green : fmt::terminal_color::red;
  return fmt::format(in_colour ? fg(colour) : fmt::text_style(), "{}", passed ? "PASS" : "FAIL") +
         '\n';
}

}  // namespace ubft
