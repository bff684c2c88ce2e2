#pragma once

#include <functional>

#include "sim/scenario/scenario.hpp"

namespace ubft {

/// Internal. Every run of a regression, over all of its shards.
struct Plan {
  static constexpr std::uint64_t kMostRuns = 100'000;

  std::size_t size = 0;
  std::function<Scenario(std::size_t index)> scenario;
  /// Equal for shards that belong together.
  std::string fingerprint;
  /// Set only for generated scenarios: saves one, and returns its file. Runs of such a plan also
  /// fill in `reached`.
  std::function<std::filesystem::path(const Scenario&)> save;

  /// Each scenario under `paths` whose name contains `filter`, run with `seeds` consecutive seeds
  /// starting at its own. Throws InputError before anything has run.
  static Plan of_files(const std::vector<std::string>& paths, const std::string& filter,
                       std::uint64_t seeds);
};

}  // namespace ubft
