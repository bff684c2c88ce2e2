#pragma once

#include <string_view>

#include "models/faults/trigger.hpp"

namespace ubft::faults {

/// Internal. Something that happened at a replica's pins: a view, a decision, or else a request.
struct Event {
  int from = 0;
  std::string_view message;  // the message that the request completes, if any
  std::optional<int> to;
  std::optional<std::uint64_t> view;
  std::optional<std::uint32_t> k;
};

/// Internal. Works out one fault's span from the events of one run.
class Timekeeper {
 public:
  /// Gives `triggers` a new span, which this object then fills in.
  Timekeeper(Triggers& triggers, Picoseconds at, Picoseconds until);

  /// The event happened in the cycle that lasts from `now` to `next`. It acts from `next` on.
  /// Returns whether the span may have changed.
  bool note(const Event& event, Picoseconds now, Picoseconds next);

 private:
  struct Wait {
    std::uint64_t messages = 0;
    Picoseconds over_at = kNever;

    /// Returns whether this event ends the wait.
    bool note(const Trigger& trigger, const Event& event, bool counts_messages, Picoseconds next);
  };

  void fill_in_span() const;

  Triggers triggers_;
  Picoseconds at_;
  Picoseconds until_;
  Span span_{Moment::open(), Moment::open()};
  Wait start_;
  Wait end_;
};

}  // namespace ubft::faults
