#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "models/base/effect.hpp"
#include "models/base/random.hpp"
#include "models/base/time.hpp"

namespace ubft {

/// Something wrong with the network from `at` until `until`.
struct LinkFault {
  /// Only a node's fault gives the last, which lands part of a packet `delay` before the rest.
  enum class Kind { kLoss, kPartition, kDelay, kCorruption, kTear };
  static constexpr std::array<std::string_view, 4> kKindNames{"loss", "partition", "delay",
                                                              "corruption"};

  Kind kind = Kind::kLoss;
  double probability = 1;     // per packet, of loss, corruption or a tear
  std::uint32_t isolate = 0;  // a bit for each node on one side of a partition
  Picoseconds delay = 0;
  Picoseconds jitter = 0;  // the most that is added to the delay

  // Each narrows the packets that it hits.
  std::optional<int> from;
  std::optional<int> to;
  std::optional<int> node;  // as either end

  Picoseconds at = 0;
  Picoseconds until = kNever;
  Effect effect;

  [[nodiscard]] bool covers(int sender, int receiver) const;
};

/// Internal. Requests that do not go where their `qpn` says, from `at` until `until`.
struct Detour {
  std::uint32_t senders = 0;    // a bit per node, copies included
  std::uint32_t receivers = 0;  // as the requests name them
  Picoseconds at = 0;
  Picoseconds until = kNever;
  std::optional<int> to;  // without it they vanish, and no queue pair notices
  Effect effect;
};

/// Internal. Extra nodes that each pass for one of the others, and who reaches which.
struct Rewiring {
  std::vector<int> copies;      // whom each passes for; they are numbered after the other nodes
  std::vector<Detour> detours;  // the first that applies counts
};

namespace roce {

/// Internal. What the faults do to one packet.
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

}  // namespace roce
}  // namespace ubft
