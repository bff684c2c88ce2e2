#pragma once

#include <cstdint>
#include <string>

#include "models/base/effect.hpp"
#include "models/faults/kinds.hpp"
#include "models/faults/trigger.hpp"

namespace ubft {

/// Something wrong with one replica or memory node from `at` until `until`, or as its triggers say.
/// docs/faults.md says what each kind does, and which of the other members it reads.
struct NodeFault {
  using Kind = NodeFaultKind;
  static constexpr auto kKindNames = faults::names_in<faults::kNodeRows.size()>(faults::kNodeRows);

  enum class Change { kOneOff, kEarlier, kPerPeer };
  static constexpr std::array<std::string_view, 3> kChangeNames{"one_off", "earlier", "per_peer"};

  Kind kind = Kind::kCrash;
  int node = 0;  // a replica's number, or a memory node's
  bool on_memory_node = false;
  std::uint32_t peers = ~0U;  // a bit for each node that the fault affects
  double probability = 1;
  Picoseconds delay = 0;

  std::string message;  // empty means any message
  std::string field;    // empty means any field
  Change change = Change::kOneOff;

  Picoseconds at = 0;
  Picoseconds until = kNever;
  Effect effect;
  Triggers triggers;

  /// Whether it is meant to end, at a time or on an event.
  [[nodiscard]] bool heals() const { return until != kNever || triggers.heal(); }
  /// Internal.
  [[nodiscard]] Span span() const { return triggers.span_within(at, until); }
  [[nodiscard]] bool needs_adversary() const {
    return faults::row_of(kind).of_class == faults::Class::kLie;
  }
  /// Internal. A crashed replica has lost its state, so what comes back is a new core.
  [[nodiscard]] bool restarts() const { return kind == Kind::kCrash && !on_memory_node && heals(); }
  [[nodiscard]] bool holds(Picoseconds time) const { return span().holds(time); }
};

}  // namespace ubft
