#include "models/roce/stack.hpp"

#include "models/roce/fabric.hpp"

namespace ubft {

RoceStack::RoceStack(roce::Fabric& fabric, int node, Memory memory,
                     const QueuePairTable& queue_pairs)
    : fabric_(&fabric),
      node_(node),
      numbers_(fabric.nodes, fabric.identity_of(node), queue_pairs),
      memory_(std::move(memory)),
      request_room_(fabric.profile.request_queue),
      data_room_(fabric.profile.data_queue) {}

void RoceStack::post(const Meta& request) {
  Picoseconds& first = fabric_->counters.first_request;
  first = std::min(first, fabric_->now);
  requests_.push({request, requests_taken_++, fabric_->now});
  wake(std::max(fabric_->now, next_start_));
}

void RoceStack::post(const Payload& beat) {
  data_.push(beat);
  wake(std::max(fabric_->now, next_start_));
}

Status RoceStack::take_status() {
  if (statuses_.size() == fabric_->profile.status_queue) wake(fabric_->now);
  const Status status = statuses_.front();
  statuses_.pop();
  return status;
}

void RoceStack::wake(Picoseconds time) {
  next_event_ = std::min(next_event_, time);
  fabric_->next_event = std::min(fabric_->next_event, time);
}

bool RoceStack::transmit(roce::Packet& packet, int to, Random& fates) {
  const Profile& profile = fabric_->profile;
  const Picoseconds now = fabric_->now;
  const Picoseconds on_wire = profile.time_on_wire(packet.wire_bytes());
  egress_free_ = now + on_wire;
  packet.sender = node_;

  const faults::Fate fate =
      fabric_->faults.empty()
          ? faults::Fate()
          : faults::draw_fate(fabric_->faults, node_, to, packet.answers_a_read(), now, fates);
  if (fabric_->tap) fabric_->tap({now, node_, to, packet, fate});
  ++fabric_->counters.packets;
  if (!fate.arrives()) {
    ++fabric_->counters.lost;
    // The model needs the ACK to free a write, so deliver a lost ACK anyway if the real stack would
    // not wait for it.
    if (profile.rules.awaits_acks || !packet.is_ack()) return false;
  }

  // The switch cuts through and queues packets for one link. It never drops one: when its buffer
  // is full it pauses the sender, as priority flow control does.
  RoceStack& receiver = *fabric_->stacks[static_cast<std::size_t>(to)];
  const Picoseconds start = std::max(receiver.ingress_free_, now);
  receiver.ingress_free_ = start + std::max(on_wire, fabric_->time_to_take_in(packet));
  const Picoseconds buffered = profile.time_on_wire(profile.switch_buffer);
  if (receiver.ingress_free_ > egress_free_ + buffered)
    egress_free_ = receiver.ingress_free_ - buffered;

  packet.lands_at =
      std::max(start + on_wire + fabric_->time_in_flight(packet) + fate.delay, fate.not_before);
  packet.partly_landed = false;
  packet.tear = fate.tear;
  receiver.wake(packet.lands_at);
  std::swap(receiver.inbox_for(packet).extend(), packet);
  return fate.arrives();
}

}  // namespace ubft
