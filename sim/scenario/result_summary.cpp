#include <fmt/color.h>
#include <fmt/format.h>

#include "sim/scenario/result_words.hpp"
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

/// Every run has a longest wait, so that alone is no story.
std::string story(const Result& result, Clock clock) {
  constexpr std::size_t kMostLines = 20;
  std::string text;
  std::uint64_t left_out = result.events_left_out;
  bool is_eventful = false;
  for (std::size_t number = 0; const RunEvent& event : result.events) {
    const bool is_wait = event.kind == RunEvent::Kind::kLongestWait;
    is_eventful |= !is_wait;
    if (++number <= kMostLines || is_wait) {
      text += fmt::format("{:>10.2f} us  {}\n", clock.microseconds(event.cycle), event.text);
    } else {
      ++left_out;
    }
  }
  if (left_out > 0) text += fmt::format("{:>13}  and {} more events\n", "...", left_out);
  return is_eventful ? text + '\n' : "";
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
  const Clock clock = scenario.cluster.profile.clock;
  std::string text = heading_of(scenario, result) + "\n\n";
  if (result.skipped) return text + "SKIP: " + *result.skipped + '\n';
  text += rounds_table(result, clock) + story(result, clock);
  for (const auto& [label, value] : figures_of(result, clock))
    text += fmt::format("{:<11} {}\n", label, value);
  text += '\n';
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
