#include "models/roce/network.hpp"

#include "models/roce/model_stack.hpp"
#include "models/roce/plugged_stack.hpp"

namespace ubft {

RoceNetwork::RoceNetwork(Context& context, Profile profile,
                         const std::vector<std::vector<Region>>& regions,
                         std::vector<LinkFault> faults, const QueuePairTable& queue_pairs,
                         Rewiring rewiring, const StackMaker& own_stack)
    : fabric_{.context = &context,
              .profile = std::move(profile),
              .faults = std::move(faults),
              .nodes = static_cast<int>(regions.size()),
              .rewiring = std::move(rewiring)} {
  const int all = fabric_.nodes + static_cast<int>(fabric_.rewiring.copies.size());
  for (int node = 0; node < all; ++node) {
    Memory memory(fabric_.profile.memory_bytes,
                  regions[static_cast<std::size_t>(fabric_.identity_of(node))]);
    if (own_stack) {
      stacks_.push_back(std::make_unique<roce::PluggedStack>(fabric_, node, all, std::move(memory),
                                                             queue_pairs, own_stack));
    } else {
      stacks_.push_back(
          std::make_unique<roce::ModelStack>(fabric_, node, all, std::move(memory), queue_pairs));
    }
    fabric_.stacks.push_back(stacks_.back().get());
  }
}

void RoceNetwork::run_next_events() {
  fabric_.now = fabric_.next_event;
  fabric_.next_event = kNever;
  for (const auto& stack : stacks_) {
    if (stack->next_event_ <= fabric_.now) stack->next_event_ = stack->run();
    fabric_.next_event = std::min(fabric_.next_event, stack->next_event_);
  }
}

}  // namespace ubft
