#pragma once

#include <memory>
#include <vector>

#include "models/base/context.hpp"
#include "models/faults/link_fault.hpp"
#include "models/roce/events.hpp"
#include "models/roce/own_stack.hpp"
#include "models/roce/profile.hpp"
#include "models/roce/stack.hpp"

namespace ubft {
namespace roce {
struct Departure;
}  // namespace roce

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
  ~RoceNetwork();

  [[nodiscard]] int nodes() const { return static_cast<int>(stacks_.size()); }
  [[nodiscard]] RoceStack& stack(int node) { return *stacks_[static_cast<std::size_t>(node)]; }
  [[nodiscard]] const Profile& profile() const;

  [[nodiscard]] Picoseconds now() const;
  /// kNever when nothing will happen without a new request.
  [[nodiscard]] Picoseconds next_event() const;
  void advance_to(Picoseconds time);

  /// Internal. For a fault that was not known at the start.
  void add(const LinkFault& fault);
  /// Internal. Call when an event has set the end of a fault.
  void review_reconnections();

  void subscribe(std::function<void(const RdmaEvent&)> listener);
  /// Internal. Calls `listener` with every packet as it is sent.
  void tap(std::function<void(const roce::Departure&)> listener);
  /// Internal.
  void report_errors_to(std::function<void(const QueuePairError&)> listener);

  [[nodiscard]] const NetworkCounters& counters() const;

 private:
  std::unique_ptr<roce::Fabric> fabric_;
  std::vector<std::unique_ptr<RoceStack>> stacks_;
};

}  // namespace ubft
