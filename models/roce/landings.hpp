#pragma once

#include <deque>
#include <map>
#include <memory>
#include <vector>

#include "models/roce/fabric.hpp"

namespace ubft::roce {

/// Internal. What is due to land in one node's memory. It tells from the writes of a user's stack
/// which requests have ended, and judges those writes.
class Landings {
 public:
  /// Of a stream write. It grows as the requester's stack takes the beats.
  using Data = std::shared_ptr<std::vector<std::uint8_t>>;

  Landings(Fabric& fabric, int node) : fabric_(&fabric), node_(node) {}

  void expect(int requester, int responder, const Meta& request, Data data);
  void land(std::uint64_t address, Bytes bytes);
  /// From now on, requests between this node and that one may be lost without blame.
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
    Picoseconds since = 0;  // it was taken, or its queue last moved
    std::uint64_t landed = 0;

    [[nodiscard]] Region buffer() const {
      return {request.op == Meta::kRead ? request.laddr : request.raddr, request.len};
    }
    [[nodiscard]] bool has_data(std::uint64_t address, Bytes bytes) const;
  };
  using Queue = std::deque<Due>;

  /// Looks at the first `depth` of each queue. False if none of them `fits`.
  template <typename Test>
  bool land_in_first(std::size_t depth, std::size_t length, Test fits);
  void lose_first(Queue& queue);
  [[nodiscard]] Picoseconds patience() const;

  Fabric* fabric_;
  int node_;
  /// By requester and queue pair, since each carries its requests in order.
  std::map<std::pair<int, std::uint32_t>, Queue> queues_;
  std::map<int, std::uint32_t> landed_for_;
  std::uint32_t lossy_peers_ = 0;
};

}  // namespace ubft::roce
