#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "models/base/effect.hpp"
#include "models/faults/kinds.hpp"

namespace ubft {

/// Something wrong with the network from `at` until `until`.
struct LinkFault {
  using Kind = LinkFaultKind;
  static constexpr auto kKindNames =
      faults::names_in<faults::kLinkRows.size() - 1>(faults::kLinkRows);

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

}  // namespace ubft
