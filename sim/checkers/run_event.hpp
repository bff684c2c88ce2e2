#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "models/base/time.hpp"

namespace ubft {

/// One event in the story of a run. docs/story.md says when each kind happens.
struct RunEvent {
  enum class Kind {
    kFaultStarts,
    kFaultHeals,
    kSlowPath,
    kFastPath,
    kView,
    kQueuePairError,
    kLongestWait,
  };
  static constexpr std::array<std::string_view, 7> kKindNames{
      "fault_starts", "fault_heals",      "slow_path",   "fast_path",
      "view",         "queue_pair_error", "longest_wait"};

  Cycle cycle = 0;
  Kind kind = Kind::kFaultStarts;
  std::optional<int> replica;
  std::string text;  // for people; the wording may change
  Cycle cycles = 0;  // how long the longest wait lasted

  [[nodiscard]] std::string_view name() const {
    return kKindNames.at(static_cast<std::size_t>(kind));
  }
};

/// Internal. How many events of each kind a run has had.
using EventCounts = std::array<std::uint64_t, RunEvent::kKindNames.size()>;

}  // namespace ubft
