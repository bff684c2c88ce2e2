// Internal. What the faults of the links do to each packet.
#pragma once

#include <span>

#include "models/base/random.hpp"
#include "models/faults/link_fault.hpp"

namespace ubft::faults {

struct Fate {
  bool lost = false;
  std::optional<std::uint64_t> flipped_bit;  // to be taken modulo the packet's length
  Picoseconds delay = 0;
  Picoseconds tear = 0;

  /// The receiver drops a corrupt packet when its ICRC does not match.
  [[nodiscard]] bool arrives() const { return !lost && !flipped_bit; }
};

Fate draw_fate(std::span<const LinkFault> faults, int sender, int receiver, Picoseconds now,
               Random& random);

/// The latest `until` of the faults between two nodes that are on now or were `lately`; kNever if
/// none has one.
Picoseconds healed_at(std::span<const LinkFault> faults, int one, int other, Picoseconds now,
                      Picoseconds lately);

}  // namespace ubft::faults
