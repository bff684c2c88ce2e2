#pragma once

#include "models/base/fifo.hpp"
#include "models/base/random.hpp"
#include "models/base/time.hpp"
#include "models/host/memory.hpp"
#include "models/roce/topology.hpp"
#include "models/words.hpp"

namespace ubft {
namespace roce {

struct Fabric;
struct Packet;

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

}  // namespace roce

/// One node's RoCE stack, as its core sees it: three finite queues. Behind them is our model of a
/// stack, or the user's own.
///
/// Requests and data pair up by order alone, and a stream write takes as many beats as its length
/// needs. A request that cannot be carried out is dropped, and the checkers report it.
class RoceStack {
 public:
  RoceStack(const RoceStack&) = delete;
  RoceStack& operator=(const RoceStack&) = delete;
  virtual ~RoceStack() = default;

  [[nodiscard]] Memory& memory() { return memory_; }

  [[nodiscard]] bool takes_request() const { return requests_.size() < request_room_; }
  void post(const Meta& request);

  [[nodiscard]] bool takes_data() const { return data_.size() < data_room_; }
  void post(const Payload& beat);

  /// A full status queue holds up requests.
  [[nodiscard]] bool has_status() const { return !statuses_.empty(); }
  Status take_status();

  /// How many of `peer`'s requests this stack has executed since the two last connected.
  [[nodiscard]] virtual std::uint32_t requests_executed(int peer) = 0;

 protected:
  // All that follows is internal.
  friend class RoceNetwork;

  RoceStack(roce::Fabric& fabric, int node, Memory memory, const QueuePairTable& queue_pairs);

  /// Does what is due now, and returns the time of the stack's next event.
  virtual Picoseconds run() = 0;
  /// Brings forward the reconnections that a fault's new end allows.
  virtual void review_reconnections() = 0;
  /// Where a packet waits until its `lands_at`.
  virtual Fifo<roce::Packet>& inbox_for(const roce::Packet& packet) = 0;

  void wake(Picoseconds time);
  /// Puts a packet on the link, which must be free, and takes over the packet's buffer. Returns
  /// false if the packet is lost.
  bool transmit(roce::Packet& packet, int to, Random& fates);

  roce::Fabric* fabric_;
  int node_;
  QueuePairNumbers numbers_;
  Memory memory_;

  Fifo<roce::Request> requests_;
  Fifo<Payload> data_;
  Fifo<Status> statuses_;
  std::size_t request_room_;
  std::size_t data_room_;
  Picoseconds next_start_ = 0;  // the earliest time that the next request may start
  Picoseconds egress_free_ = 0;

 private:
  std::uint32_t requests_taken_ = 0;
  Picoseconds ingress_free_ = 0;
  Picoseconds next_event_ = kNever;
};

}  // namespace ubft
