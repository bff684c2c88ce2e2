#pragma once

#include <algorithm>
#include <functional>
#include <string_view>
#include <vector>

#include "models/base/context.hpp"
#include "models/memory.hpp"
#include "models/profile.hpp"
#include "models/roce/faults.hpp"
#include "models/roce/packet.hpp"

namespace ubft {

class RoceStack;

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

struct NetworkCounters {
  std::uint64_t packets = 0;
  std::uint64_t lost = 0;  // or corrupted
  std::uint64_t retransmitted = 0;
  std::uint64_t queue_pair_errors = 0;  // each end counts

  // Of the requests that landed.
  std::uint64_t writes = 0;
  std::uint64_t reads = 0;
  std::uint64_t bytes = 0;
  Picoseconds first_request = kNever;
  Picoseconds last_landing = 0;

  /// Over all links, in simulated time from the first request to the last landing.
  [[nodiscard]] double gbit_s() const {
    if (bytes == 0) return 0;
    return 8.0 * static_cast<double>(bytes * kNanosecond) /
           static_cast<double>(last_landing - first_request);
  }
};

namespace roce {

/// Internal. A packet as it leaves its sender.
struct Departure {
  Picoseconds time;
  int from;
  int to;
  const Packet& packet;
  Fate fate;
};

/// Internal. A request, numbered in the order in which its node took it.
struct Request {
  Meta meta;
  std::uint32_t number = 0;
  Picoseconds posted_at = 0;

  [[nodiscard]] bool fetches() const { return meta.op == Meta::kWrite && !meta.is_stream_write(); }
  [[nodiscard]] std::uint64_t beats_to_send() const {
    return meta.op == Meta::kWrite ? beats_for(meta.len) : 0;
  }
  [[nodiscard]] Status completion(std::uint8_t status) const {
    return {Status::kCompletion, status, meta.op, meta.qpn, meta.len, number};
  }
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
