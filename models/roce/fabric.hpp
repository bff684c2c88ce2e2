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

/// Internal. An extra completion status: a fault made the request vanish, and the stack saw nothing
/// wrong.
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
  std::function<void(const QueuePairError&)> error_listener;
  std::vector<RoceStack*> stacks;

  [[nodiscard]] Cycle cycle() const { return profile.clock.cycles_in(now); }

  /// Starts one wrap of the PSN above zero, so that a duplicate's unwrapped PSN is never negative.
  [[nodiscard]] std::uint64_t first_psn() const { return kPsnMask + 1 + profile.first_psn; }

  /// The node that a copy poses as. Any other node is its own identity.
  [[nodiscard]] int identity_of(int node) const {
    return node < nodes ? node : rewiring.copies[static_cast<std::size_t>(node - nodes)];
  }
  /// The node that gets a request for `receiver`, if any does.
  [[nodiscard]] std::optional<int> route(int sender, int receiver) const;

  /// The time from the end of a packet's transmission until it lands.
  [[nodiscard]] Picoseconds time_in_flight(const Packet& packet) const;
  /// How long the receiver is busy with this packet and takes no other.
  [[nodiscard]] Picoseconds time_to_take_in(const Packet& packet) const;
  /// When the host will reconnect two nodes, given the faults that are active or that ended at most
  /// `lately` ago.
  [[nodiscard]] Picoseconds reconnection_of(int one, int other, Picoseconds lately) const;

  /// Reports the end of a request to the listeners. Any status but success means it was dropped.
  void publish(int requester, int responder, const Meta& request,
               std::uint8_t status = Status::kSuccess);
  /// Counts and reports a failed queue pair. `status` is set if its own request failed it.
  void publish_error(int node, int peer, std::optional<std::uint8_t> status);
};

/// Internal. One node's end of the connection to one peer.
struct Endpoint {
  Fabric* fabric;
  Memory* memory;
  int node;
  int peer;
  int channel;
  Random tears;

  /// Writes a payload to memory. If the write tears, only one part lands: this moves `lands_at`
  /// later and returns false, and the caller must call again for the rest.
  bool land(Packet& packet, std::uint64_t address);
};

}  // namespace roce
}  // namespace ubft
