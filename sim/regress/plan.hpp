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
  /// For scenarios that are generated: writes one, and returns its file. Their runs count what they
  /// reach.
  std::function<std::filesystem::path(const Scenario&)> save;

  /// Each scenario under `paths` whose name holds `filter`, with `seeds` seeds from its own on.
  /// Throws InputError, before anything has run.
  static Plan of_files(const std::vector<std::string>& paths, const std::string& filter,
                       std::uint64_t seeds);
};

}  // namespace ubft
