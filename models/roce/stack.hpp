#pragma once

#include <vector>

#include "models/base/context.hpp"
#include "models/base/fifo.hpp"
#include "models/roce/requester.hpp"
#include "models/roce/responder.hpp"
#include "models/roce/topology.hpp"

namespace ubft {

/// One node's RoCE stack, as its core sees it: three finite queues.
///
/// Requests and data pair up by order alone, and a stream write takes as many beats as its length
/// needs. A request that cannot be carried out is dropped; saying so is the checkers' job.
class RoceStack {
 public:
  RoceStack(roce::Fabric& fabric, Context& context, int node, int nodes, Memory memory,
            const QueuePairTable& queue_pairs);
  RoceStack(const RoceStack&) = delete;
  RoceStack& operator=(const RoceStack&) = delete;

  [[nodiscard]] Memory& memory() { return memory_; }

  [[nodiscard]] bool takes_request() const {
    return requests_.size() < fabric_->profile.request_queue;
  }
  void post(const Meta& request);

  [[nodiscard]] bool takes_data() const { return data_.size() < fabric_->profile.data_queue; }
  void post(const Payload& beat);

  /// A full status queue holds up requests.
  [[nodiscard]] bool has_status() const { return !statuses_.empty(); }
  Status take_status();

  /// Of that peer, since they last connected.
  [[nodiscard]] std::uint32_t requests_executed(int peer) {
    return queue_pair_to(peer).responder.requests_executed();
  }

 private:
  friend class RoceNetwork;

  struct QueuePair {
    int peer;
    roce::Requester requester;
    roce::Responder responder;
    Random fates;  // of the packets that it sends
    bool in_error = false;
    Picoseconds reconnect_at = kNever;
  };

  void wake(Picoseconds time);
  void receive();
  void enter_error(QueuePair& pair);
  void reconnect(int peer);
  void start_requests();
  bool gather_data(const Meta& meta);
  void drop(const roce::Request& request, int peer, std::uint8_t status);
  /// Fills in the next packet that is ready, and returns the queue pair that sends it.
  QueuePair* next_packet(roce::Packet& packet);
  void plan_next_event();
  QueuePair& queue_pair_to(int peer) {
    return queue_pairs_[static_cast<std::size_t>(peer < node_ ? peer : peer - 1)];
  }

  roce::Fabric* fabric_;
  int node_;
  QueuePairNumbers numbers_;
  Memory memory_;
  Picoseconds next_event_ = kNever;
  Picoseconds next_reconnection_ = kNever;

  Fifo<roce::Request> requests_;
  Fifo<Payload> data_;
  Fifo<Status> statuses_;
  std::uint32_t requests_taken_ = 0;
  std::vector<std::uint8_t> gathered_;  // of the first request
  Picoseconds next_start_ = 0;

  std::vector<QueuePair> queue_pairs_;
  std::size_t turn_ = 0;
  Picoseconds egress_free_ = 0;
  Picoseconds ingress_free_ = 0;
};

}  // namespace ubft
