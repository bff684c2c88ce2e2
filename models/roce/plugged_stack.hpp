#pragma once

#include <deque>

#include "models/roce/landings.hpp"
#include "models/roce/own_stack.hpp"
#include "models/roce/stack.hpp"

namespace ubft::roce {

/// Internal. Joins a user's stack to its core, its memory and the network, and clocks it.
class PluggedStack : public RoceStack, private StackPort {
 public:
  /// `nodes` includes the copies. Throws InputError for torn writes, which only the model can do.
  PluggedStack(Fabric& fabric, int node, int nodes, Memory memory,
               const QueuePairTable& queue_pairs, const StackMaker& make);

  [[nodiscard]] std::uint32_t requests_executed(int peer) override {
    return landings_.landed_for(peer);
  }

 private:
  struct Link {
    Random fates;
    std::vector<std::uint32_t> queue_pairs;  // by channel
    bool has_lost_a_packet = false;
    Picoseconds reconnect_at = kNever;
  };

  /// A stream write whose data the stack has yet to take.
  struct Write {
    std::uint64_t bytes_left = 0;
    Landings::Data data;  // null if the request has vanished
  };

  Picoseconds run() override;
  void review_reconnections() override;
  Fifo<Packet>& inbox_for(const Packet& packet) override {
    return inboxes_[static_cast<std::size_t>(packet.sender)];
  }
  PluggedStack& stack_of(int node);
  void reconnect(int peer);
  [[nodiscard]] Picoseconds next_arrival() const;
  [[nodiscard]] bool is_in_memory(std::uint64_t address, std::size_t length) const;

  [[nodiscard]] Cycle now() const override { return fabric_->cycle(); }
  std::optional<Meta> take_request() override;
  std::optional<DataBeat> take_data() override;
  bool give_status(const Status& status) override;
  void read_memory(std::uint64_t address, MutableBytes into) override;
  void write_memory(std::uint64_t address, Bytes bytes) override;
  [[nodiscard]] bool can_send() const override;
  void send(int peer, Bytes packet) override;
  std::optional<Arrival> receive() override;

  std::unique_ptr<Stack> stack_;
  Landings landings_;
  std::vector<Link> links_;            // by peer
  std::vector<Fifo<Packet>> inboxes_;  // by peer, since a fault may delay only one peer
  std::deque<Write> writes_;
  Packet sent_;
  Packet received_;
  Picoseconds next_step_ = 0;  // the earliest time of the next step()
  bool is_busy_ = true;
};

}  // namespace ubft::roce
