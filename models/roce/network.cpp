#include "models/roce/network.hpp"

namespace ubft {

RoceNetwork::RoceNetwork(Context& context, Profile profile,
                         const std::vector<std::vector<Region>>& regions,
                         std::vector<LinkFault> faults, const QueuePairTable& queue_pairs,
                         Rewiring rewiring)
    : fabric_{.profile = std::move(profile),
              .faults = std::move(faults),
              .nodes = static_cast<int>(regions.size()),
              .rewiring = std::move(rewiring)} {
  const int all = fabric_.nodes + static_cast<int>(fabric_.rewiring.copies.size());
  for (int node = 0; node < all; ++node) {
    const std::vector<Region>& own = regions[static_cast<std::size_t>(fabric_.identity_of(node))];
    stacks_.push_back(std::make_unique<RoceStack>(
        fabric_, context, node, all, Memory(fabric_.profile.memory_bytes, own), queue_pairs));
  }
}

void RoceNetwork::run_next_events() {
  fabric_.now = fabric_.next_event;
  fabric_.next_event = kNever;
  for (const auto& stack : stacks_) {
    if (stack->next_event_ <= fabric_.now) {
      if (stack->next_reconnection_ <= fabric_.now) reconnect(*stack);
      stack->receive();
      stack->start_requests();
      if (stack->egress_free_ <= fabric_.now) transmit(*stack);
      stack->plan_next_event();
    }
    fabric_.next_event = std::min(fabric_.next_event, stack->next_event_);
  }
}

void RoceNetwork::reconnect(RoceStack& from) {
  for (const RoceStack::QueuePair& pair : from.queue_pairs_) {
    if (pair.reconnect_at > fabric_.now) continue;
    from.reconnect(pair.peer);
    stack(pair.peer).reconnect(from.node_);
  }
}

void RoceNetwork::transmit(RoceStack& from) {
  RoceStack::QueuePair* sender = from.next_packet(packet_);
  if (sender == nullptr) return;
  const Profile& profile = fabric_.profile;
  const Picoseconds now = fabric_.now;
  const Picoseconds on_wire = time_for(packet_.wire_bytes(), 8 / profile.link_gbit_s);
  from.egress_free_ = now + on_wire;

  const roce::Fate fate =
      fabric_.faults.empty()
          ? roce::Fate()
          : roce::draw_fate(fabric_.faults, from.node_, sender->peer, now, sender->fates);
  if (tap_) tap_({now, from.node_, sender->peer, packet_, fate});
  ++fabric_.counters.packets;
  if (!fate.arrives()) {
    ++fabric_.counters.lost;
    return;
  }

  // The switch cuts through and queues packets for one link. It never drops one: when its buffer
  // is full it pauses the sender, as priority flow control does.
  RoceStack& to = stack(sender->peer);
  to.ingress_free_ = std::max(to.ingress_free_, now) + on_wire;
  const Picoseconds buffered = time_for(profile.switch_buffer, 8 / profile.link_gbit_s);
  if (to.ingress_free_ > from.egress_free_ + buffered)
    from.egress_free_ = to.ingress_free_ - buffered;

  packet_.lands_at = to.ingress_free_ + profile.base_latency + fate.delay +
                     time_for(packet_.payload.size(), profile.landing_ns_per_byte);
  packet_.partly_landed = false;
  packet_.tear = fate.tear;

  RoceStack::QueuePair& pair = to.queue_pair_to(from.node_);
  Fifo<roce::Packet>& inbox =
      packet_.is_request() ? pair.responder.inbox() : pair.requester.inbox();
  to.wake(packet_.lands_at);
  std::swap(inbox.extend(), packet_);
}

}  // namespace ubft
