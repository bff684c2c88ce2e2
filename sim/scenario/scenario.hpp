#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "models/host/kvstore.hpp"
#include "sim/cluster/options.hpp"

namespace ubft {

struct Expectations {
  std::optional<std::vector<std::uint32_t>> order;
  std::optional<std::uint64_t> decisions;
  std::optional<Cycle> max_latency_p99;
  std::optional<double> min_decisions_per_s;
  std::optional<std::uint64_t> max_slow_decisions;
  /// One without contents compares the replicas with each other.
  std::vector<MemoryBlock> memory;
};

/// A run, as a TOML file describes it. docs/scenarios.md gives the keys and their limits.
struct Scenario {
  static constexpr std::uint64_t kLargestSeed = (std::uint64_t{1} << 63) - 1;  // as TOML's integers

  std::string name;
  ClusterOptions cluster;
  std::vector<Load> loads;
  Cycle max_time = kNever;
  /// By default 20 us.
  std::optional<Cycle> quiet_period;
  Expectations expect;
  /// Features without which a core skips it.
  std::vector<std::string> needs;
  /// They go ahead of the loads, and do not wait for earlier decisions.
  std::vector<ScheduledProposal> proposals;
  /// The run lasts this long, whatever has been decided or done by then.
  std::optional<Cycle> run_for;
  /// Written once the run is over, if its Recording asks for that.
  std::vector<MemoryBlock> saves;
  /// Internal. The file and line that gave `replicas`.
  std::string size_place;

  /// These throw InputError, with file, line and cause.
  static Scenario read(const std::filesystem::path& file);
  static Scenario parse(std::string_view text, const std::string& name = "scenario");

  /// The one that runs when none is named, unless the core has its own.
  static Scenario bundled();

  /// With the defaults filled in that it has on this core. Throws InputError if it makes no sense
  /// there.
  [[nodiscard]] Scenario resolved(const CoreTraits& core) const;
  /// A file that gives the same run, and needs no other but those of its memory blocks.
  [[nodiscard]] std::string to_toml() const { return to_toml({}); }
  /// Internal. The same for a file in `folder`, from which it then names those.
  [[nodiscard]] std::string to_toml(const std::filesystem::path& folder) const;
  /// The same, without what a bundled profile or a default gives anyway.
  [[nodiscard]] std::string to_brief_toml() const;
};

}  // namespace ubft
