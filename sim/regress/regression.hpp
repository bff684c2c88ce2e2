// Internal. The results of many runs, and their reports. docs/regression.md gives the formats.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "models/base/checks.hpp"
#include "sim/regress/search_summary.hpp"

namespace ubft {

/// Checks that only a regression makes. They cannot be waived.
inline constexpr CheckInfo kWorkerSurvives{"worker.survives",
                                           "in a regression, a run's process does not crash"};
inline constexpr CheckInfo kWorkerTimeLimit{
    "worker.time_limit", "in a regression, a run ends within `--time-limit` of wall time"};

struct RunRecord {
  std::string json;  // the whole record; the other members are read from it

  std::string scenario;
  std::uint64_t seed = 0;
  std::string result;   // "pass", "fail" or "skip"
  std::string check;    // of the first failure
  std::string message;  // the first failure, or why the run was skipped
  std::string reproduce;
  std::uint64_t cycles = 0;
  std::uint64_t decisions = 0;
  double decisions_per_s = 0;
  std::optional<double> latency_p50_us;
  double wall_s = 0;
  std::size_t place_in_plan = 0;  // known only to the process that ran it
  std::map<std::string, std::uint64_t> reached;
  std::vector<std::string> warnings;
  std::filesystem::path page;  // about this run; known only to the process that wrote it

  /// Takes what `run --json` writes. A failed run is given the line that reproduces it.
  static RunRecord of(std::string_view result_json, const std::function<std::string()>& reproduce);
  /// The same run as a guided search lists it: under the file that holds its scenario, and with the
  /// processor time that the search had used by then.
  [[nodiscard]] RunRecord as_found(const std::string& file, double processor_s) const;
};

struct Shard {
  std::uint64_t index = 1;
  std::uint64_t count = 1;

  /// "I/N". Throws InputError.
  static Shard parse(std::string_view text);
  /// Runs are dealt out in turn, so each shard gets some seeds of each scenario.
  [[nodiscard]] std::uint64_t share_of(std::uint64_t runs) const {
    return (runs + count - index) / count;
  }
  [[nodiscard]] std::uint64_t run_at(std::uint64_t position) const {
    return position * count + index - 1;
  }
};

struct Regression {
  static constexpr int kFormat = 1;
  static constexpr std::size_t kLargestFile = 512 << 20;

  struct Bundle {
    std::string scenario;
    std::uint64_t seed = 0;
    std::string folder;
    std::string explanation;
  };

  struct Group {
    std::string name;
    std::vector<const RunRecord*> runs;

    [[nodiscard]] std::size_t count(std::string_view result) const;
  };

  std::string plan;  // the plan's fingerprint
  std::string rtl_hash;
  std::uint64_t planned = 0;  // over all shards
  Shard shard;
  std::vector<RunRecord> runs;  // by scenario and seed
  std::vector<Bundle> bundles;
  /// A guided search has no planned runs, and lists in `runs` only some of those that failed.
  std::optional<SearchSummary> search;

  void sort_runs();
  [[nodiscard]] std::size_t count(std::string_view result) const;
  [[nodiscard]] std::uint64_t not_run() const {
    return search ? 0 : shard.share_of(planned) - runs.size();
  }
  /// "pass", "fail", "incomplete", or "skip" if every run was skipped.
  [[nodiscard]] std::string_view result() const;
  /// Such as "7 passed, 1 failed".
  [[nodiscard]] std::string tally() const;
  /// For each event that any run reached, how many runs reached it.
  [[nodiscard]] std::map<std::string, std::uint64_t> reached() const;
  /// Each distinct warning, prefixed with its scenario's name, and how many runs gave it.
  [[nodiscard]] std::map<std::string, std::uint64_t> warnings() const;
  /// The failed runs, by their first check.
  [[nodiscard]] std::vector<Group> by_check() const;
  /// How many runs failed this check, whether they are listed or not.
  [[nodiscard]] std::uint64_t failures_in(const Group& check) const;
  [[nodiscard]] std::vector<Group> by_scenario() const;
  [[nodiscard]] const Bundle* bundle_of(const RunRecord& run) const;

  /// These two throw InputError.
  static Regression read(const std::filesystem::path& file);
  static Regression merge(const std::vector<std::string>& files);

  [[nodiscard]] std::string to_json() const;
  [[nodiscard]] std::string to_junit() const;
  /// `curves` is an SVG, or empty. `folder` is where the page will be, which its links start from.
  [[nodiscard]] std::string to_html(std::string_view curves,
                                    const std::filesystem::path& folder) const;
  [[nodiscard]] std::string to_summary(bool in_colour) const;
};

}  // namespace ubft
