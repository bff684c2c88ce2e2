#pragma once

#include <algorithm>
#include <functional>
#include <string_view>
#include <vector>

#include "models/base/context.hpp"
#include "models/faults/fate.hpp"
#include "models/host/memory.hpp"
#include "models/roce/events.hpp"
#include "models/roce/packet.hpp"
#include "models/roce/profile.hpp"
#include "models/roce/stack.hpp"

namespace ubft {

namespace roce {

/// Internal. A packet as it leaves its sender.
struct Departure {
  Picoseconds time;
  int from;
  int to;
  const Packet& packet;
  faults::Fate fate;
};

/// Internal. Beside the statuses of a completion: the stack saw nothing wrong.
inline constexpr std::uint8_t kVanished = 0xff;

/// Internal. What the nodes of a network share.
struct Fabric {
  Context* context = nullptr;
  Profile profile;
  std::vector<LinkFault> faults;
  int nodes = 0;  // without copies
  Rewiring rewiring;
  Picoseconds now = 0;
  Picoseconds next_event = kNever;
  NetworkCounters counters;
  std::vector<std::function<void(const RdmaEvent&)>> listeners;
  std::function<void(const Departure&)> tap;
  std::vector<RoceStack*> stacks;

  [[nodiscard]] Cycle cycle() const { return profile.clock.cycles_in(now); }

  /// Starts a lap in, so that a duplicate's count is never negative.
  [[nodiscard]] std::uint64_t first_psn() const { return kPsnMask + 1 + profile.first_psn; }

  /// Whom a node passes for.
  [[nodiscard]] int identity_of(int node) const {
    return node < nodes ? node : rewiring.copies[static_cast<std::size_t>(node - nodes)];
  }
  /// The node that gets a request for `receiver`, if any does.
  [[nodiscard]] std::optional<int> route(int sender, int receiver) const;

  /// From the end of its time on the wire until it lands.
  [[nodiscard]] Picoseconds time_in_flight(const Packet& packet) const;
  /// For which its receiver takes no other.
  [[nodiscard]] Picoseconds time_to_take_in(const Packet& packet) const;
  /// When the host reconnects two nodes, going by the faults that are on or were `lately`.
  [[nodiscard]] Picoseconds reconnection_of(int one, int other, Picoseconds lately) const;

  /// With any status but success, the request was dropped.
  void publish(int requester, int responder, const Meta& request,
               std::uint8_t status = Status::kSuccess);
};

/// Internal. One node's end of the connection to one peer.
struct Endpoint {
  Fabric* fabric;
  Memory* memory;
  int node;
  int peer;
  int channel;
  Random tears;

  /// Writes a payload to memory. If it tears, one part lands now, `lands_at` moves on, and the
  /// caller must come back for the rest.
  bool land(Packet& packet, std::uint64_t address);
};

}  // namespace roce
}  // namespace ubft
