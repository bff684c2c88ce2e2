#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "models/roce/events.hpp"
#include "sim/cluster/options.hpp"
#include "sim/record/statistics.hpp"
#include "sim/report/port_cycles.hpp"

namespace ubft {

/// From the `input` handshake to the `output` handshake, in simulated microseconds.
struct Latency {
  double min = 0, p50 = 0, p99 = 0, max = 0;
};

struct WaivedCheck {
  Waiver waiver;
  std::uint64_t times_broken = 0;
};

struct LieCount {
  NodeFault fault;
  std::uint64_t arrived = 0;  // at a correct replica, as docs/faults.md defines it for each kind
};

/// The outcome of a scenario. All times are simulated, except `wall_s`.
struct Result {
  static constexpr int kFormat = 1;

  std::uint64_t seed = 0;
  Cycle cycles = 0;
  std::string digest;
  std::uint64_t decisions = 0;  // given out by every correct replica
  double decisions_per_s = 0;
  std::optional<Latency> latency_us;
  std::vector<Failure> failures;
  std::vector<WaivedCheck> waived;
  std::vector<Round> first_rounds;
  std::uint64_t handshakes = 0;
  NetworkCounters network;
  double wall_s = 0;
  std::string rtl_hash;

  /// What the core lacks, if the scenario was not run.
  std::optional<std::string> skipped;
  std::optional<PortSummary> ports;

  /// Each decision counts as fast or slow by its path at the first replica that gave it out.
  std::uint64_t fast_decisions = 0;
  std::uint64_t slow_decisions = 0;
  std::uint64_t views = 0;  // the highest view that a correct replica entered
  /// Coverage counters: how often the run reached each event of interest, such as a kind of fault.
  std::map<std::string, std::uint64_t> reached;

  /// The checks that did not run, since the core lacks what they judge.
  std::vector<SkippedCheck> not_checked;
  /// How many replicas finished. Set only for a core that can signal that it is done.
  std::optional<int> replicas_done;

  /// Internal. What a failure's bundle and report are made from.
  std::optional<std::size_t> rounds_charted;
  Cycle progress_stopped_at = 0;
  bool hung = false;
  std::string explanation;
  std::filesystem::path bundle;
  /// Internal. When each fault started and healed: those of the network, and then those of nodes.
  std::vector<Span> fault_spans;

  /// Gaps in what a passing run tested, such as a fault that never took effect.
  std::vector<std::string> warnings;

  /// The idle cycles that were not simulated one by one, averaged over the correct replicas.
  Cycle skipped_cycles = 0;
  /// With ClusterOptions::explain_wakefulness, lines that say what kept each core awake.
  std::string why_awake;

  /// An entry for each fault that lies.
  std::vector<LieCount> lies;

  /// The story of the run, with at most 64 events of each kind, and how many more there were.
  std::vector<RunEvent> events;
  std::uint64_t events_left_out = 0;

  [[nodiscard]] bool passed() const { return !skipped && failures.empty(); }
};

struct Scenario;

/// What `--json` writes.
std::string to_json(const Scenario& scenario, const Result& result);

/// What `ubft-sim run` prints.
std::string to_summary(const Scenario& scenario, const Result& result, bool in_colour);

/// Internal. PASS or FAIL.
std::string verdict_line(bool passed, bool in_colour);

}  // namespace ubft
