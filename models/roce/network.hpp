#pragma once

#include <memory>
#include <vector>

#include "models/own_stack.hpp"
#include "models/roce/stack.hpp"

namespace ubft {

/// RoCE stacks on one switch, each with a full-duplex link and a queue pair to every other.
/// It moves from event to event, so idle time costs nothing.
class RoceNetwork {
 public:
  /// `regions` has an entry per node.
  RoceNetwork(Context& context, Profile profile, const std::vector<std::vector<Region>>& regions,
              std::vector<LinkFault> faults = {}, const QueuePairTable& queue_pairs = {},
              Rewiring rewiring = {}, const StackMaker& own_stack = {});
  RoceNetwork(const RoceNetwork&) = delete;
  RoceNetwork& operator=(const RoceNetwork&) = delete;

  [[nodiscard]] int nodes() const { return static_cast<int>(stacks_.size()); }
  [[nodiscard]] RoceStack& stack(int node) { return *stacks_[static_cast<std::size_t>(node)]; }
  [[nodiscard]] const Profile& profile() const { return fabric_.profile; }

  [[nodiscard]] Picoseconds now() const { return fabric_.now; }
  /// kNever when nothing will happen without a new request.
  [[nodiscard]] Picoseconds next_event() const { return fabric_.next_event; }

  void advance_to(Picoseconds time) {
    while (fabric_.next_event <= time) run_next_events();
    fabric_.now = time;
  }

  void subscribe(std::function<void(const RdmaEvent&)> listener) {
    fabric_.listeners.push_back(std::move(listener));
  }

  /// Internal. Shows every packet as it is sent.
  void tap(std::function<void(const roce::Departure&)> listener) {
    fabric_.tap = std::move(listener);
  }

  [[nodiscard]] const NetworkCounters& counters() const { return fabric_.counters; }

 private:
  void run_next_events();

  roce::Fabric fabric_;
  std::vector<std::unique_ptr<RoceStack>> stacks_;
};

}  // namespace ubft
