#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "models/base/effect.hpp"
#include "models/faults/kinds.hpp"
#include "models/faults/trigger.hpp"

namespace ubft {

/// Something wrong with one replica or memory node from `at` until `until`, or as its triggers say.
/// docs/faults.md says what each kind does, and which of the other members it reads.
struct NodeFault {
  using Kind = NodeFaultKind;
  static constexpr auto kKindNames = faults::names_in<faults::kNodeRows.size()>(faults::kNodeRows);

  enum class Change { kOneOff, kEarlier, kPerPeer, kExtreme, kRandom };
  static constexpr std::array<std::string_view, 5> kChangeNames{"one_off", "earlier", "per_peer",
                                                                "extreme", "random"};

  /// A change to one field of a message.
  struct Edit {
    std::string field;  // empty means any field
    unsigned batch = 0;
    unsigned proposal = 0;
    Change change = Change::kOneOff;
    std::optional<std::uint64_t> to;  // if set, `change` is not used
    std::uint32_t peers = ~0U;        // a bit for each node whose copy is changed
    double probability = 1;
  };

  static constexpr Cycle kUsualPeriod = 1024;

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

  std::vector<Edit> edits;             // if there are any, `field` and `change` are not used
  Cycle every = kUsualPeriod;          // between two forgeries
  std::optional<std::uint64_t> times;  // how many forgeries

  /// Whether it is meant to end, at a time or on an event.
  [[nodiscard]] bool heals() const { return until != kNever || triggers.heal(); }
  /// Internal.
  [[nodiscard]] Span span() const { return triggers.span_within(at, until); }
  [[nodiscard]] bool needs_adversary() const {
    return faults::row_of(kind).of_class == faults::Class::kLie;
  }
  /// Internal. Whether it tells other nodes something untrue, as a twin does too.
  [[nodiscard]] bool lies() const {
    return needs_adversary() || faults::row_of(kind).of_class == faults::Class::kImposture;
  }
  /// Internal. `field` and `change` are a short way to give an `alter` fault one edit.
  [[nodiscard]] std::vector<Edit> all_edits() const {
    if (kind != Kind::kAlter || !edits.empty()) return edits;
    return {{.field = field, .change = change}};
  }
  /// Internal. A crashed replica has lost its state, so what comes back is a new core.
  [[nodiscard]] bool restarts() const { return kind == Kind::kCrash && !on_memory_node && heals(); }
  [[nodiscard]] bool holds(Picoseconds time) const { return span().holds(time); }
};

}  // namespace ubft
