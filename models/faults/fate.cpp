#include "models/faults/fate.hpp"

#include <algorithm>

#include "models/base/bits.hpp"

namespace ubft {

bool LinkFault::covers(int sender, int receiver) const {
  if (kind == Kind::kPartition && has_bit(isolate, sender) == has_bit(isolate, receiver))
    return false;
  return from.value_or(sender) == sender && to.value_or(receiver) == receiver &&
         (!node || node == sender || node == receiver);
}

namespace faults {

Fate draw_fate(std::span<const LinkFault> faults, int sender, int receiver, bool answers_a_read,
               Picoseconds now, Random& random) {
  Fate fate;
  for (const LinkFault& fault : faults) {
    if (!fault.span().holds(now) || !fault.covers(sender, receiver)) continue;
    if (fault.kind == LinkFault::Kind::kWithhold && !answers_a_read) continue;
    const LinkRow& row = row_of(fault.kind);
    if (row.keys.needs("probability") && !random.chance(fault.probability)) continue;
    fault.effect.note();
    row.effect(fault, random, fate);
  }
  return fate;
}

Picoseconds healed_at(std::span<const LinkFault> faults, int one, int other, Picoseconds now,
                      Picoseconds lately) {
  // Skip faults that never heal, such as light loss. They must not keep the host from reconnecting
  // after another fault has healed.
  std::optional<Picoseconds> last;
  for (const LinkFault& fault : faults) {
    const Span span = fault.span();
    const Picoseconds end = span.end.time();
    if (span.start.time() > now || end == kNever || end + lately < now) continue;
    if (fault.covers(one, other) || fault.covers(other, one)) {
      last = std::max(last.value_or(0), end);
    }
  }
  return last.value_or(kNever);
}

}  // namespace faults
}  // namespace ubft
