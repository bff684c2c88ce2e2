#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "models/base/random.hpp"
#include "models/base/time.hpp"

namespace ubft {

/// Something wrong with the network from `at` until `until`.
struct LinkFault {
  enum class Kind { kLoss, kPartition, kDelay, kCorruption };
  static constexpr std::array<std::string_view, 4> kKindNames{"loss", "partition", "delay",
                                                              "corruption"};

  Kind kind = Kind::kLoss;
  double probability = 1;     // per packet, of loss or corruption
  std::uint32_t isolate = 0;  // a bit for each node on one side of a partition
  Picoseconds delay = 0;
  Picoseconds jitter = 0;  // the most that is added to the delay

  // Each narrows the packets that it hits.
  std::optional<int> from;
  std::optional<int> to;
  std::optional<int> node;  // as either end

  Picoseconds at = 0;
  Picoseconds until = kNever;

  [[nodiscard]] bool covers(int sender, int receiver) const;
};

namespace roce {

/// Internal. What the faults do to one packet.
struct Fate {
  bool lost = false;
  std::optional<std::uint64_t> flipped_bit;  // to be taken modulo the packet's length
  Picoseconds delay = 0;

  /// The receiver drops a corrupt packet when its ICRC does not match.
  [[nodiscard]] bool arrives() const { return !lost && !flipped_bit; }
};

Fate draw_fate(std::span<const LinkFault> faults, int sender, int receiver, Picoseconds now,
               Random& random);

/// The latest `until` of the faults between two nodes that are on now or were `lately`; kNever if
/// none has one.
Picoseconds healed_at(std::span<const LinkFault> faults, int one, int other, Picoseconds now,
                      Picoseconds lately);

}  // namespace roce
}  // namespace ubft
