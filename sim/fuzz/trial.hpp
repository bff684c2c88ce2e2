#pragma once

#include "sim/fuzz/features.hpp"
#include "sim/scenario/run.hpp"

namespace ubft::fuzz {

/// Internal. One run of a guided search, and what it reached.
struct Trial {
  std::string result;  // as `run --json` writes it
  std::vector<Feature> features;
  /// The work of simulating it, in evaluations of a core. Unlike its time, this is the same on
  /// every machine.
  std::uint64_t cost = 1;

  /// The probes only read, so the result is that of an ordinary run.
  static Trial of(const Scenario& scenario, const CoreDesign& design);

  /// For the way from a worker's process.
  [[nodiscard]] std::string packed() const;
  static Trial unpack(const std::string& packed);
};

}  // namespace ubft::fuzz
