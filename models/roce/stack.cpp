#include "models/roce/stack.hpp"

namespace ubft {

RoceStack::RoceStack(roce::Fabric& fabric, Context& context, int node, int nodes, Memory memory,
                     const QueuePairTable& queue_pairs)
    : fabric_(&fabric),
      node_(node),
      numbers_(fabric.nodes, fabric.identity_of(node), queue_pairs),
      memory_(std::move(memory)) {
  const Scope scope(context, "roce", node);
  for (int peer = 0; peer < nodes; ++peer) {
    if (peer == node) continue;
    const auto end = [&](std::string_view half) {
      return roce::Endpoint{&fabric, &memory_, node, peer,
                            scope.random(fmt::format("{}{}", half, peer))};
    };
    queue_pairs_.push_back({peer, roce::Requester(end("requester"), statuses_),
                            roce::Responder(end("responder")),
                            scope.random(fmt::format("fates{}", peer))});
  }
  if (fabric.profile.status != StatusBeats::kNone) statuses_.push({.kind = Status::kStart});
}

void RoceStack::post(const Meta& request) {
  Picoseconds& first = fabric_->counters.first_request;
  first = std::min(first, fabric_->now);
  requests_.push({request, requests_taken_++});
  wake(std::max(fabric_->now, next_start_));
}

void RoceStack::post(const Payload& beat) {
  data_.push(beat);
  if (!requests_.empty()) wake(std::max(fabric_->now, next_start_));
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

void RoceStack::receive() {
  for (QueuePair& pair : queue_pairs_) {
    while (pair.responder.acts_at() <= fabric_->now) pair.responder.act();
    while (pair.requester.acts_at() <= fabric_->now) pair.requester.act();
    if (!pair.in_error && (pair.requester.error() || pair.responder.in_error())) enter_error(pair);
  }
}

void RoceStack::enter_error(QueuePair& pair) {
  // The host reconnects after a fault of the network, but not after a forbidden access.
  if (pair.requester.error() == Status::kRetriesExceeded) {
    const Picoseconds trying = (fabric_->profile.retries + 2) * fabric_->profile.timeout;
    const Picoseconds healed =
        roce::healed_at(fabric_->faults, node_, pair.peer, fabric_->now, trying);
    if (healed != kNever) {
      pair.reconnect_at = std::max(healed, fabric_->now) + fabric_->profile.reconnect_delay;
    }
  }
  pair.in_error = true;
  pair.requester.fail(Status::kFlushed);
  pair.responder.fail();
  ++fabric_->counters.queue_pair_errors;
}

void RoceStack::reconnect(int peer) {
  QueuePair& pair = queue_pair_to(peer);
  pair.requester.reconnect();
  pair.responder.reconnect();
  pair.in_error = false;
  pair.reconnect_at = kNever;
  wake(fabric_->now);
}

void RoceStack::start_requests() {
  const Profile& profile = fabric_->profile;
  while (!requests_.empty() && next_start_ <= fabric_->now &&
         statuses_.size() < profile.status_queue) {
    const roce::Request& request = requests_.front();
    const Meta& meta = request.meta;
    if (meta.is_stream_write() && !gather_data(meta)) return;

    const std::optional<int> peer = numbers_.peer_of(meta.qpn);
    if (!peer || meta.op > Meta::kWrite) {
      drop(request, peer.value_or(-1), Status::kLocalOperationError);
    } else if (!meta.is_stream_write() && !memory_.core_may_use(meta.laddr, meta.len)) {
      drop(request, *peer, Status::kLocalProtectionError);
    } else if (const std::optional<int> to = fabric_->route(node_, *peer); !to) {
      fabric_->publish(node_, *peer, meta, roce::kVanished);
    } else if (roce::Requester& requester = queue_pair_to(*to).requester; requester.has_room()) {
      requester.submit(request, gathered_);
    } else {
      return;
    }
    const std::size_t copied = meta.is_stream_write() ? meta.len : 0;
    next_start_ =
        fabric_->now + profile.request_interval + time_for(copied, profile.inline_ns_per_byte);
    gathered_.clear();
    requests_.pop();
  }
}

bool RoceStack::gather_data(const Meta& meta) {
  for (; gathered_.size() < meta.len && !data_.empty(); data_.pop()) {
    gathered_.insert(gathered_.end(), data_.front().bytes.begin(), data_.front().bytes.end());
  }
  return gathered_.size() >= meta.len;
}

void RoceStack::drop(const roce::Request& request, int peer, std::uint8_t status) {
  fabric_->publish(node_, peer, request.meta, status);
  if (fabric_->profile.status == StatusBeats::kCompletions) {
    statuses_.push(request.completion(status));
  }
}

RoceStack::QueuePair* RoceStack::next_packet(roce::Packet& packet) {
  // Every half of every queue pair gets a turn on the link.
  const std::size_t halves = 2 * queue_pairs_.size();
  for (std::size_t tried = 0; tried < halves; ++tried) {
    turn_ = turn_ + 1 == halves ? 0 : turn_ + 1;
    QueuePair& pair = queue_pairs_[turn_ / 2];
    if (turn_ % 2 == 0 && pair.responder.has_packet()) {
      pair.responder.send(packet);
      return &pair;
    }
    if (turn_ % 2 == 1 && pair.requester.sends_at() <= fabric_->now) {
      pair.requester.send(packet);
      return &pair;
    }
  }
  return nullptr;
}

void RoceStack::plan_next_event() {
  // A request that is held up for any other reason is woken by whatever frees it.
  next_event_ = !requests_.empty() && next_start_ > fabric_->now ? next_start_ : kNever;
  next_reconnection_ = kNever;
  Picoseconds sends_at = kNever;
  for (const QueuePair& pair : queue_pairs_) {
    sends_at = std::min(sends_at, pair.responder.has_packet() ? 0 : pair.requester.sends_at());
    next_event_ = std::min({next_event_, pair.requester.acts_at(), pair.responder.acts_at()});
    next_reconnection_ = std::min(next_reconnection_, pair.reconnect_at);
  }
  next_event_ = std::max(
      fabric_->now, std::min({next_event_, next_reconnection_, std::max(sends_at, egress_free_)}));
}

}  // namespace ubft
