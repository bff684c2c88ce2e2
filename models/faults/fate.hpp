// Internal. What link faults do to each packet.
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
  Picoseconds not_before = 0;  // the earliest time at which it lands

  /// The receiver drops a corrupt packet when its ICRC does not match.
  [[nodiscard]] bool arrives() const { return !lost && !flipped_bit; }
};

Fate draw_fate(std::span<const LinkFault> faults, int sender, int receiver, bool answers_a_read,
               Picoseconds now, Random& random);

/// When the faults between two nodes heal: the latest end among those that are active or that
/// ended at most `lately` ago. kNever if none of those faults has an end yet.
Picoseconds healed_at(std::span<const LinkFault> faults, int one, int other, Picoseconds now,
                      Picoseconds lately);

}  // namespace ubft::faults
