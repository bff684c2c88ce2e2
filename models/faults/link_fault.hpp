#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "models/base/effect.hpp"
#include "models/faults/kinds.hpp"
#include "models/faults/trigger.hpp"

namespace ubft {

/// Something wrong with the network from `at` until `until`, or as its triggers say.
struct LinkFault {
  using Kind = LinkFaultKind;
  static constexpr auto kKindNames =
      faults::names_in<faults::kLinkRows.size() - 2>(faults::kLinkRows);

  Kind kind = Kind::kLoss;
  double probability = 1;     // per packet, of loss, corruption or a tear
  std::uint32_t isolate = 0;  // a bit for each node on one side of a partition
  Picoseconds delay = 0;
  Picoseconds jitter = 0;  // the most that is added to the delay

  // Each of these that is set limits the fault to the matching packets.
  std::optional<int> from;
  std::optional<int> to;
  std::optional<int> node;  // matches the sender or the receiver

  Picoseconds at = 0;
  Picoseconds until = kNever;
  Effect effect;
  Triggers triggers;

  [[nodiscard]] bool covers(int sender, int receiver) const;
  /// Whether it is meant to end, at a time or on an event.
  [[nodiscard]] bool heals() const { return until != kNever || triggers.heal(); }
  /// Internal.
  [[nodiscard]] Span span() const { return triggers.span_within(at, until); }
};

/// Internal. During `span`, sends requests somewhere other than where their `qpn` says.
struct Detour {
  std::uint32_t senders = 0;    // a bit per node, copies included
  std::uint32_t receivers = 0;  // a bit per node that the requests are addressed to
  Span span;
  std::optional<int> to;  // if unset, the requests vanish and no queue pair notices
  Effect effect;
};

/// Internal. Extra nodes (copies) that each pose as another node, and the detours that decide which
/// of the two a request reaches.
struct Rewiring {
  std::vector<int> copies;      // the node each copy poses as; copies are numbered last
  std::vector<Detour> detours;  // the first detour that matches is used
};

}  // namespace ubft
