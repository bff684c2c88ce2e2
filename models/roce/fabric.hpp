#pragma once

#include <algorithm>
#include <functional>
#include <string_view>
#include <vector>

#include "models/base/random.hpp"
#include "models/memory.hpp"
#include "models/profile.hpp"
#include "models/roce/packet.hpp"

namespace ubft {

/// The end of one RDMA request: its last byte landed, or it was dropped.
struct RdmaEvent {
  Picoseconds time = 0;
  int requester = 0;
  int responder = 0;  // -1 if the request named none
  std::uint8_t op = 0;
  std::uint64_t raddr = 0;
  std::uint32_t len = 0;
  std::string_view dropped_because;  // empty if it landed
};

namespace roce {

/// Internal. What the nodes of a network share.
struct Fabric {
  Profile profile;
  Picoseconds now = 0;
  Picoseconds next_event = kNever;
  std::vector<std::function<void(const RdmaEvent&)>> listeners;

  void publish(RdmaEvent event) const {
    event.time = now;
    for (const auto& listener : listeners) listener(event);
  }
};

/// Internal. One node's end of the connection to one peer.
struct Endpoint {
  Fabric* fabric;
  Memory* memory;
  int node;
  int peer;
  Random tears;

  /// Writes a payload to memory. If it tears, one part lands now, `lands_at` moves on, and the
  /// caller must come back for the rest.
  bool land(Packet& packet, std::uint64_t address);
};

}  // namespace roce
}  // namespace ubft
