#pragma once

#include "sim/debug/snapshots.hpp"
#include "sim/scenario/run.hpp"

namespace ubft {

/// Internal. What a failed run showed when it ran again, with waves around its first failure.
struct Replay {
  /// Starts from a snapshot if one is early enough and ends as `failed` did, and otherwise from
  /// cycle 0. The scenario must be resolved.
  static Replay of(const Scenario& scenario, const Result& failed,
                   const std::filesystem::path& waves, Snapshots& snapshots,
                   const CoreDesign& design);

  /// The cycles that the waves and the transactions cover.
  static Window window_for(const Result& failed);

  [[nodiscard]] bool repeats(const Result& failed) const {
    return cycles == failed.cycles && digest == failed.digest &&
           failures == describe(failed.failures);
  }

  Cycle cycles = 0;
  std::string digest;
  std::string failures;
  std::string explanation;
  std::string view;  // a GTKWave save file
  std::string transactions;
};

/// Internal. As run(), but leaves snapshots for investigate() if the run is long. It takes none
/// where a second process would be wrong: under SystemC, with waves, or with the user's own
/// observers or stack.
Result run(const Scenario& scenario, const Recording& recording, Snapshots& snapshots,
           const CoreDesign& design = linked_design());

}  // namespace ubft
