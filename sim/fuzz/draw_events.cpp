#include "sim/fuzz/draft.hpp"

namespace ubft::fuzz {
namespace {

constexpr Picoseconds kLongestWaitForAnEvent = 100 * kMicrosecond;

/// From 1 to 2^`bits`, with each doubling about as likely as the next.
std::uint64_t any_count(Random& random, unsigned bits) {
  return random.between(1, std::uint64_t{1} << random.between(0, bits));
}

Trigger any_event(Draft& draft, int actor) {
  Random& random = draft.random;
  Trigger event;
  if (random.chance(0.8)) event.from = random.chance(0.6) ? actor : draft.any_replica();
  if (random.chance(0.2) && draft.core.has(Port::kOutput)) {
    event.k = static_cast<std::uint32_t>(draft.cluster.first_k.value_or(draft.core.first_k) +
                                         any_count(random, 7) - 1);
  } else if (random.chance(0.15) && draft.core.has("fault_tolerance")) {
    event.view = random.one_of({1U, 1U, 2U});
  } else if (random.chance(0.9) && !draft.core.messages.empty()) {
    event.message = draft.any_in(draft.core.messages).name;
    event.count = any_count(random, 4);
  } else {
    event.count = any_count(random, 9);
  }
  if (event.is_message() && event.from && random.chance(0.3))
    event.to = draft.any_of(draft.some_peers_of(*event.from));
  return event;
}

}  // namespace

void draw_events(Draft& draft, const Schedule& schedule, int actor) {
  Random& random = draft.random;
  const auto& [at, until, triggers] = schedule;
  const bool heals = until != kNever || triggers.heal();
  triggers = {};
  until = kNever;
  if (!heals || random.chance(0.8)) {
    triggers.on = any_event(draft, actor);
    if (random.chance(0.5)) triggers.after = draft.nanoseconds(0, random.one_of({300U, 3000U}));
    if (random.chance(0.7)) at = 0;
  }
  if (!heals) return;
  if (triggers.on && random.chance(0.7)) {
    triggers.heal_after = draft.length();
    return;
  }
  triggers.heal_on = any_event(draft, actor);
  if (random.chance(0.5)) triggers.heal_after = draft.nanoseconds(1, 3000);
  until = at + triggers.after + draft.length() + kLongestWaitForAnEvent;
}

}  // namespace ubft::fuzz
