#include "models/roce/network.hpp"

#include <utility>

#include "models/roce/model_stack.hpp"
#include "models/roce/plugged_stack.hpp"

namespace ubft {

RoceNetwork::RoceNetwork(Context& context, Profile profile,
                         const std::vector<std::vector<Region>>& regions,
                         std::vector<LinkFault> faults, const QueuePairTable& queue_pairs,
                         Rewiring rewiring, const StackMaker& own_stack)
    : fabric_(std::make_unique<roce::Fabric>(roce::Fabric{.context = &context,
                                                          .profile = std::move(profile),
                                                          .faults = std::move(faults),
                                                          .nodes = static_cast<int>(regions.size()),
                                                          .rewiring = std::move(rewiring)})) {
  const int all = fabric_->nodes + static_cast<int>(fabric_->rewiring.copies.size());
  for (int node = 0; node < all; ++node) {
    Memory memory(fabric_->profile.memory_bytes,
                  regions[static_cast<std::size_t>(fabric_->identity_of(node))]);
    if (own_stack) {
      stacks_.push_back(std::make_unique<roce::PluggedStack>(*fabric_, node, all, std::move(memory),
                                                             queue_pairs, own_stack));
    } else {
      stacks_.push_back(
          std::make_unique<roce::ModelStack>(*fabric_, node, all, std::move(memory), queue_pairs));
    }
    fabric_->stacks.push_back(stacks_.back().get());
  }
}

RoceNetwork::~RoceNetwork() = default;

const Profile& RoceNetwork::profile() const { return fabric_->profile; }
Picoseconds RoceNetwork::now() const { return fabric_->now; }
Picoseconds RoceNetwork::next_event() const { return fabric_->next_event; }
const NetworkCounters& RoceNetwork::counters() const { return fabric_->counters; }

void RoceNetwork::advance_to(Picoseconds time) {
  roce::Fabric& fabric = *fabric_;
  while (fabric.next_event <= time) {
    fabric.now = std::exchange(fabric.next_event, kNever);
    for (const auto& stack : stacks_) {
      if (stack->next_event_ <= fabric.now) stack->next_event_ = stack->run();
      fabric.next_event = std::min(fabric.next_event, stack->next_event_);
    }
  }
  fabric.now = time;
}

void RoceNetwork::add(const LinkFault& fault) { fabric_->faults.push_back(fault); }

void RoceNetwork::review_reconnections() {
  for (const auto& stack : stacks_) stack->review_reconnections();
}

void RoceNetwork::subscribe(std::function<void(const RdmaEvent&)> listener) {
  fabric_->listeners.push_back(std::move(listener));
}

void RoceNetwork::report_errors_to(std::function<void(const QueuePairError&)> listener) {
  fabric_->error_listener = std::move(listener);
}

void RoceNetwork::tap(std::function<void(const roce::Departure&)> listener) {
  fabric_->tap = std::move(listener);
}

}  // namespace ubft
