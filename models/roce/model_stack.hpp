#pragma once

#include <memory>
#include <vector>

#include "models/roce/late_writes.hpp"
#include "models/roce/pipeline.hpp"
#include "models/roce/requester.hpp"
#include "models/roce/responder.hpp"
#include "models/roce/stack.hpp"

namespace ubft::roce {

/// Internal. The stack that a profile describes. Its queue pairs take turns on the link, unless the
/// profile has a pipeline.
class ModelStack : public RoceStack {
 public:
  /// `nodes` includes the copies.
  ModelStack(Fabric& fabric, int node, int nodes, Memory memory, const QueuePairTable& queue_pairs);

  [[nodiscard]] std::uint32_t requests_executed(int peer) override {
    return queue_pair(peer, 0).responder.requests_executed();
  }

 private:
  struct QueuePair {
    Endpoint end;
    std::size_t index;  // in `queue_pairs_`
    Requester requester;
    Responder responder;
    Random fates;  // draws the fates of the packets that this queue pair sends
    bool in_error = false;
    bool has_lost_a_packet = false;
    Picoseconds reconnect_at = kNever;
    std::uint64_t turns_booked = 0;  // the requester's turns in the pipeline
  };

  Picoseconds run() override;
  void review_reconnections() override;
  Fifo<Packet>& inbox_for(const Packet& packet) override;
  QueuePair& queue_pair(int peer, int channel);
  [[gnu::noinline]] QueuePair& first_use(int peer, int channel);
  QueuePair& open(int peer, int channel);
  ModelStack& stack_of(int node);

  void send_packet(QueuePair& pair);
  void receive(QueuePair& pair);
  void book_answers(QueuePair& pair, const Responder::Owed& owed);
  void enter_error(QueuePair& pair);
  void reconnect(QueuePair& pair);
  void judge_lost_reads(const QueuePair& last) const;

  void start_requests();
  bool gather_data(const Meta& meta);
  void start(const Request& request, QueuePair& pair);
  void drop(const Request& request, int peer, std::uint8_t status);

  /// These put the next packet that is ready in `packet_`, and return the queue pair that sends it.
  QueuePair* next_by_turns();
  QueuePair* next_from_pipeline();
  void book_requests(QueuePair& pair, const Pipeline::Turn& turn);
  [[nodiscard]] Picoseconds next_event() const;

  LateWrites late_writes_;
  std::optional<Pipeline> pipeline_;
  std::uint64_t turns_booked_ = 0;      // in the pipeline, for all requesters
  std::vector<std::uint8_t> gathered_;  // the data so far of the first request
  std::vector<std::unique_ptr<QueuePair>> queue_pairs_;
  /// Those that have been used, in the same order. The others can have nothing to do.
  std::vector<QueuePair*> used_;
  std::vector<QueuePair*> by_peer_;  // the same, indexed by peer and then by channel
  std::size_t turn_ = 0;
  Packet packet_;  // reused, with its buffer
};

}  // namespace ubft::roce
