#include "models/faults/timekeeper.hpp"

#include <algorithm>

namespace ubft::faults {
namespace {

bool matches(const Trigger& trigger, const Event& event) {
  if (trigger.from.value_or(event.from) != event.from) return false;
  if (trigger.view) return event.view >= trigger.view;
  if (trigger.k) return event.k == trigger.k;
  return !event.view && !event.k && (!trigger.to || trigger.to == event.to) &&
         (trigger.message.empty() || trigger.message == event.message);
}

Picoseconds later(Picoseconds time, Picoseconds delay) {
  return time + std::min(delay, kNever - time);
}

}  // namespace

Timekeeper::Timekeeper(Triggers& triggers, Picoseconds at, Picoseconds until)
    : triggers_(triggers), at_(at), until_(until) {
  triggers.span = span_;
  if (!triggers.on) start_.over_at = 0;
  if (!triggers.heal_on && triggers.heal_after) end_.over_at = 0;
  fill_in_span();
}

bool Timekeeper::Wait::note(const Trigger& trigger, const Event& event, bool counts_messages,
                            Picoseconds next) {
  if (over_at != kNever || !matches(trigger, event)) return false;
  if (trigger.is_message() && (!counts_messages || ++messages < trigger.count)) return false;
  over_at = next;
  return true;
}

bool Timekeeper::note(const Event& event, Picoseconds now, Picoseconds next) {
  const bool starts = triggers_.on && start_.note(*triggers_.on, event, now >= at_, next);
  const bool heals =
      triggers_.heal_on && end_.note(*triggers_.heal_on, event, span_.holds(now), next);
  if (starts || heals) fill_in_span();
  return starts || heals;
}

void Timekeeper::fill_in_span() const {
  const Picoseconds start = later(std::max(start_.over_at, at_), triggers_.after);
  const Picoseconds end =
      std::min(until_, later(std::max(end_.over_at, start), triggers_.heal_after.value_or(0)));
  // A fault that would be over before it starts has no end either, or a replica that never crashed
  // would restart.
  span_.start.set(start < end ? start : kNever);
  span_.end.set(start < end ? end : kNever);
}

}  // namespace ubft::faults
