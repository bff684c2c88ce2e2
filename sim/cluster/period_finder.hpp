#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "sim/bus/bus_state.hpp"
#include "sim/kernel/core_state.hpp"

namespace ubft {

/// Internal. Proves that a core and its transactors repeat themselves, apart from timers, and moves
/// the timers on by whole periods. docs/skipping.md gives the argument.
class PeriodFinder {
 public:
  struct Repeat {
    Cycle period = 0;
    std::uint64_t times = 0;  // for which it is sure to go on, if nothing disturbs it
    bool is_new = false;      // the period that has just ended was the proof
  };

  /// `visit_buses` collects the transactors' state.
  PeriodFinder(const CoreState& core, std::function<void(BusState&)> visit_buses);

  /// Call at the start of each cycle while nothing disturbs the core. After a cycle without a call,
  /// the search starts again.
  std::optional<Repeat> look(Cycle now);
  /// Call after every evaluation between two looks.
  void watch_timers();

  /// The cycle in which the period under study began.
  [[nodiscard]] Cycle period_start() const { return start_; }
  /// The first cycle of this series of looks.
  [[nodiscard]] Cycle quiet_since() const { return quiet_since_; }

  /// Moves the timers on by this many of the periods that look() has just found.
  void advance_timers(std::uint64_t periods) const;
  /// Goes on with the search after whole periods of sleep, as if they had been watched.
  void resume(Cycle now);

 private:
  struct Range {
    std::uint64_t low = kNever;
    std::uint64_t high = 0;

    void include(std::uint64_t value) { *this = {std::min(low, value), std::max(high, value)}; }
    Range operator|(Range other) const {
      return {std::min(low, other.low), std::max(high, other.high)};
    }
  };

  /// What one timer did in one period.
  struct Lap {
    std::vector<std::uint64_t> first_values;
    Range values;
    std::vector<Range> limits;
    std::optional<std::int64_t> gain;  // unset if its variables gained different amounts
  };

  /// A timer's part in a period that repeats for as long as the timer stays within `free`.
  struct Stride {
    std::vector<std::uint64_t> first_values;
    std::int64_t gain = 0;
    Range values;
    Range free;
  };

  void take_snapshot(Cycle now);
  void begin_period(Cycle now);
  [[nodiscard]] bool core_matches();
  [[nodiscard]] bool buses_match(Cycle now);
  [[nodiscard]] std::optional<std::int64_t> gain_since(
      std::size_t timer, const std::vector<std::uint64_t>& values) const;
  [[nodiscard]] bool prove(Cycle period);
  [[nodiscard]] std::optional<Range> free_range(std::size_t timer) const;
  [[nodiscard]] std::uint64_t periods_left(Cycle now) const;

  const CoreState* core_;
  std::function<void(BusState&)> visit_buses_;
  Cycle least_patience_ = 0;

  std::vector<std::uint8_t> snapshot_;
  BusState buses_then_, buses_now_;
  /// A byte that differed at the last comparison, and most likely still does.
  const std::uint8_t* suspect_ = nullptr;
  std::size_t suspect_in_snapshot_ = 0;

  Cycle next_look_ = kNever;
  Cycle quiet_since_ = 0;
  Cycle start_ = 0;
  Cycle give_up_at_ = 0;
  Cycle last_period_ = 0;  // 0 until the snapshot has come round once
  std::vector<Lap> laps_, last_laps_;
  Cycle proven_period_ = 0;  // 0 until there is a proof for this snapshot
  std::vector<Stride> strides_;
};

}  // namespace ubft
