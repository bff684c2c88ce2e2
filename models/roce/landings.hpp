#pragma once

#include <deque>
#include <map>
#include <memory>
#include <vector>

#include "models/roce/fabric.hpp"

namespace ubft::roce {

/// Internal. Tracks the requests that are due to land in one node's memory. It matches the memory
/// writes of a user's stack against those requests, to check the writes and see which requests
/// ended.
class Landings {
 public:
  /// The data of a stream write. It grows as the requester's stack takes the beats.
  using Data = std::shared_ptr<std::vector<std::uint8_t>>;

  Landings(Fabric& fabric, int node) : fabric_(&fabric), node_(node) {}

  void expect(int requester, int responder, const Meta& request, Data data);
  void land(std::uint64_t address, Bytes bytes);
  /// After this call, losing a request between this node and `peer` does not fail a check.
  void note_loss(int peer) { lossy_peers_ |= 1U << peer; }

  [[nodiscard]] Picoseconds next_to_give_up() const;
  void give_up_overdue();

  [[nodiscard]] std::uint32_t landed_for(int requester) { return landed_for_[requester]; }

 private:
  struct Due {
    int requester = 0;
    int responder = 0;
    Meta request;
    Data data;
    Picoseconds since = 0;  // when the request was taken, or its queue last moved
    std::uint64_t landed = 0;

    [[nodiscard]] Region buffer() const {
      return {request.op == Meta::kRead ? request.laddr : request.raddr, request.len};
    }
    [[nodiscard]] bool has_data(std::uint64_t address, Bytes bytes) const;
  };
  using Queue = std::deque<Due>;

  /// Credits `length` bytes to a request that `fits`, among the first `depth` of each queue.
  /// Returns false if there is none.
  template <typename Test>
  bool land_in_first(std::size_t depth, std::size_t length, Test fits);
  void lose_first(Queue& queue);
  [[nodiscard]] Picoseconds patience() const;

  Fabric* fabric_;
  int node_;
  /// Keyed by requester and queue pair, since each queue pair carries its requests in order.
  std::map<std::pair<int, std::uint32_t>, Queue> queues_;
  std::map<int, std::uint32_t> landed_for_;
  std::uint32_t lossy_peers_ = 0;
};

}  // namespace ubft::roce
