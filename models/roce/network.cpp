#include "models/roce/network.hpp"

namespace ubft {
namespace {

Picoseconds time_for(std::size_t bytes, double ns_per_byte) {
  return static_cast<Picoseconds>(static_cast<double>(bytes * kNanosecond) * ns_per_byte);
}

}  // namespace

RoceNetwork::RoceNetwork(Context& context, Profile profile,
                         const std::vector<std::vector<Region>>& regions)
    : fabric_{.profile = std::move(profile)} {
  for (const std::vector<Region>& own : regions) {
    stacks_.push_back(std::make_unique<RoceStack>(fabric_, context, nodes(),
                                                  static_cast<int>(regions.size()),
                                                  Memory(fabric_.profile.memory_bytes, own)));
  }
}

void RoceNetwork::run_next_events() {
  fabric_.now = fabric_.next_event;
  fabric_.next_event = kNever;
  for (const auto& stack : stacks_) {
    if (stack->next_event_ <= fabric_.now) {
      stack->receive();
      stack->start_requests();
      if (stack->egress_free_ <= fabric_.now) transmit(*stack);
      stack->plan_next_event();
    }
    fabric_.next_event = std::min(fabric_.next_event, stack->next_event_);
  }
}

void RoceNetwork::transmit(RoceStack& from) {
  const std::optional<int> peer = from.next_packet(packet_);
  if (!peer) return;
  const Profile& profile = fabric_.profile;
  const Picoseconds on_wire = time_for(packet_.wire_bytes(), 8 / profile.link_gbit_s);
  from.egress_free_ = fabric_.now + on_wire;

  // The switch cuts through, and queues packets that want the same link.
  RoceStack& to = stack(*peer);
  to.ingress_free_ = std::max(to.ingress_free_, fabric_.now + profile.base_latency) + on_wire;
  packet_.lands_at =
      to.ingress_free_ + time_for(packet_.payload.size(), profile.landing_ns_per_byte);
  packet_.partly_landed = false;

  RoceStack::QueuePair& pair = to.queue_pair_to(from.node_);
  Fifo<roce::Packet>& inbox =
      packet_.is_request() ? pair.responder.inbox() : pair.requester.inbox();
  to.wake(packet_.lands_at);
  std::swap(inbox.extend(), packet_);
}

}  // namespace ubft
