// Internal. What each command does once its arguments are parsed. Each returns its exit code, and
// throws InputError or EnvironmentError for codes 2 and 3.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/base/bits.hpp"
#include "models/base/error.hpp"
#include "models/base/time.hpp"
#include "sim/init/init.hpp"

namespace ubft::cli {

/// The whole program. It reports errors itself.
ExitCode run_command_line(int argc, char** argv);

struct RunArguments {
  std::optional<std::string> scenario;
  std::optional<std::string> seed;
  std::string json;
  std::string log;
  bool log_memory = false;
  std::string waves;
  std::optional<std::string> from, to;
  std::string pcap;
  std::string timeline;
  std::string chart;
  std::optional<std::string> rounds;
  bool ports = false;
  std::string out;
  std::optional<std::string> power_up;
  std::string engine = "native";
  bool print_model = false;
};

/// Of `log`, `diff` and `replay`.
struct LogArguments {
  std::string log;
  std::string other;  // the second of a diff, or where a replay writes its own
  std::vector<std::string> replicas;
  std::vector<std::string> ports;
  std::optional<std::string> from, to;
  bool as_json = false;
  bool ignores_timing = false;
  std::string out;
};

/// Of `regress`, `fuzz` and `merge`.
struct RegressArguments {
  std::vector<std::string> paths;
  std::optional<std::string> seeds, jobs, shard, time_limit, replicas, profile;
  std::string filter;
  bool fail_fast = false;
  bool save_all = false;
  std::string out = "waves";
  std::string json, junit, html, curves;
};

struct RdmaArguments {
  std::string file;
  std::string profile = "vitis-roce";
  std::string json;
};

struct SweepArguments {
  std::string profile = "vitis-roce";
  std::string csv;
  std::string plot;
  std::string against;
  std::optional<std::string> tolerance;
  bool only_worse = false;
};

struct RdmaSweepArguments : SweepArguments {
  std::string op = "write";
  std::optional<std::string> min_size, max_size, count, mtu, inline_limit;
  bool split = false;
};

struct ConsensusSweepArguments : SweepArguments {
  std::optional<std::string> replicas, max_in_flight;
};

/// Reads an option's text, if it was given, and names the option in an InputError.
template <typename Reader>
auto read_option(const std::string& option, const std::optional<std::string>& text, Reader read)
    -> std::optional<decltype(read(*text))> {
  try {
    return text ? std::optional(read(*text)) : std::nullopt;
  } catch (const InputError& error) {
    throw InputError(option + ": " + error.what());
  }
}

/// From 1 to `most`.
inline std::optional<std::uint64_t> read_count(const std::string& option,
                                               const std::optional<std::string>& text,
                                               std::uint64_t most) {
  const auto count =
      read_option(option, text, [&](std::string_view it) { return parse_unsigned(it, most); });
  if (count == 0) throw InputError(option + ": it must be at least 1");
  return count;
}

/// Each end is whole cycles, or a time with its unit.
Window read_window(const std::optional<std::string>& from, const std::optional<std::string>& to,
                   Clock clock);

bool stdout_has_colour();

ExitCode init(const InitArguments& arguments);
ExitCode print_log(const LogArguments& arguments);
ExitCode diff_logs(const LogArguments& arguments);
ExitCode replay_log(const LogArguments& arguments);
ExitCode run_scenario(const RunArguments& arguments);
ExitCode run_regression(const RegressArguments& arguments);
ExitCode fuzz(const RegressArguments& arguments);
ExitCode shrink_scenario(const std::string& file, const std::string& out);
ExitCode merge_regressions(const RegressArguments& arguments);
ExitCode run_scripts(const RdmaArguments& arguments);
ExitCode sweep_rdma(const RdmaSweepArguments& arguments);
ExitCode sweep_consensus(const ConsensusSweepArguments& arguments);
ExitCode sweep_failover(const ConsensusSweepArguments& arguments);
ExitCode list_checks();
ExitCode decode(const std::string& kind, const std::vector<std::string>& words);
ExitCode encode(const std::string& kind, const std::vector<std::string>& assignments);

}  // namespace ubft::cli
