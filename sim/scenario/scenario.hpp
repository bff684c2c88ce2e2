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
  /// Expected final memory. A block without contents must be equal on all replicas.
  std::vector<MemoryBlock> memory;
  std::optional<Cycle> max_latency;
  /// The highest view that a correct replica may enter. The first view is 0.
  std::optional<std::uint64_t> max_views;
  /// How many lies of each lying fault must reach a correct replica.
  std::optional<std::uint64_t> min_lies;
  std::optional<std::uint64_t> min_slow_decisions;
};

/// A run, as a TOML file describes it. docs/scenarios.md gives the keys and their limits.
struct Scenario {
  /// TOML's largest integer.
  static constexpr std::uint64_t kLargestSeed = (std::uint64_t{1} << 63) - 1;

  std::string name;
  ClusterOptions cluster;
  std::vector<Load> loads;
  Cycle max_time = kNever;
  /// By default 20 us.
  std::optional<Cycle> quiet_period;
  Expectations expect;
  /// Features that the scenario needs. It is skipped on a core that lacks one.
  std::vector<std::string> needs;
  /// Single proposals. They go ahead of the loads, and do not wait for earlier decisions.
  std::vector<ScheduledProposal> proposals;
  /// The run lasts this long, whatever has been decided or done by then.
  std::optional<Cycle> run_for;
  /// Memory blocks to write to files after the run, if Recording::saves_memory is set.
  std::vector<MemoryBlock> saves;
  /// Internal. The file and line that gave `replicas`.
  std::string size_place;

  /// These throw InputError, with file, line and cause.
  static Scenario read(const std::filesystem::path& file);
  static Scenario parse(std::string_view text, const std::string& name = "scenario");

  /// The scenario that runs when the user names none and the core has no default of its own.
  static Scenario bundled();

  /// A copy with this core's defaults filled in. Throws InputError if the scenario is not valid for
  /// this core.
  [[nodiscard]] Scenario resolved(const CoreTraits& core) const;
  /// TOML that reproduces the run. It depends on no other files except those of its memory blocks.
  [[nodiscard]] std::string to_toml() const { return to_toml({}); }
  /// Internal. Like to_toml(), but names the memory blocks' files relative to `folder`.
  [[nodiscard]] std::string to_toml(const std::filesystem::path& folder) const;
  /// Like to_toml(), but omits values that a bundled profile or a default already gives.
  [[nodiscard]] std::string to_brief_toml() const;
};

}  // namespace ubft
