#include <fmt/color.h>

#include "models/base/error.hpp"
#include "models/base/text.hpp"
#include "sim/scenario/result.hpp"
#include "sim/scenario/scenario.hpp"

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

std::string figures(const Result& result, Clock clock) {
  std::string text;
  const auto add = [&](std::string_view label, const std::string& value) {
    text += fmt::format("{:<11} {}\n", label, value);
  };
  add("decisions", fmt::format("{} at every correct replica", result.decisions));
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
  add("network",
      fmt::format("{} packets, {} lost, {} sent again; {} queue pair errors", network.packets,
                  network.lost, network.retransmitted, network.queue_pair_errors));
  add("checked",
      fmt::format(
          "{} handshakes: bus rules, layouts, agreement, order, progress and RTL assertions",
          result.handshakes));
  for (const auto& [waiver, times_broken] : result.waived) {
    add("waived",
        fmt::format("{}, broken {} times: {}", waiver.check, times_broken, quote(waiver.reason)));
  }
  add("speed", fmt::format("{} cycles ({:.1f} us) in {:.3f} s of wall time, {:.0f} k cycles/s",
                           result.cycles, clock.microseconds(result.cycles), result.wall_s,
                           static_cast<double>(result.cycles) / result.wall_s / 1e3));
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

std::string describe(const std::vector<Failure>& failures) {
  constexpr std::size_t kShown = 4;
  std::string text;
  for (std::size_t i = 0; i < std::min(failures.size(), kShown); ++i) {
    text += describe(failures[i]) + '\n' + (i == 0 ? to_table(failures[i].fields) : "");
  }
  if (failures.size() > kShown) text += fmt::format("and {} more\n", failures.size() - kShown);
  return text;
}

std::string to_summary(const Scenario& scenario, const Result& result, bool in_colour) {
  const ClusterOptions& cluster = scenario.cluster;
  std::string text = fmt::format("{}: {} replicas on {}, seed {}\n\n", printable(scenario.name),
                                 cluster.replicas, cluster.profile.name, result.seed);
  if (result.skipped) return text + "SKIP: " + *result.skipped + '\n';
  text +=
      rounds_table(result, cluster.profile.clock) + figures(result, cluster.profile.clock) + '\n';
  if (result.ports) text += ports_table(*result.ports);
  if (result.rounds_charted == 0)
    text += "The chart is empty: none of the chosen rounds began.\n\n";
  text += describe(result.failures);

  const auto colour = result.passed() ? fmt::terminal_color::green : fmt::terminal_color::red;
  return text +
         fmt::format(in_colour ? fg(colour) : fmt::text_style(), "{}",
                     result.passed() ? "PASS" : "FAIL") +
         '\n';
}

}  // namespace ubft
