#include "models/roce/stack.hpp"

#include "models/roce/topology.hpp"

namespace ubft {

RoceStack::RoceStack(roce::Fabric& fabric, Context& context, int node, int nodes, Memory memory)
    : fabric_(&fabric), node_(node), nodes_(nodes), memory_(std::move(memory)) {
  const Scope scope(context, "roce", node);
  for (int peer = 0; peer < nodes; ++peer) {
    if (peer == node) continue;
    const auto end = [&](std::string_view half) {
      return roce::Endpoint{&fabric, &memory_, node, peer,
                            scope.random(fmt::format("{}{}", half, peer))};
    };
    queue_pairs_.push_back(
        {peer, roce::Requester(end("requester"), statuses_), roce::Responder(end("responder"))});
  }
  if (fabric.profile.status != StatusBeats::kNone) statuses_.push({.kind = Status::kStart});
}

void RoceStack::post(const Meta& request) {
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
    while (pair.responder.receives_at() <= fabric_->now) pair.responder.receive();
    while (pair.requester.receives_at() <= fabric_->now) pair.requester.receive();
  }
}

void RoceStack::start_requests() {
  const Profile& profile = fabric_->profile;
  while (!requests_.empty() && next_start_ <= fabric_->now &&
         statuses_.size() < profile.status_queue) {
    const roce::Request& request = requests_.front();
    const Meta& meta = request.meta;
    if (meta.is_stream_write() && !gather_data(meta)) return;

    const std::optional<int> peer = peer_of(nodes_, node_, meta.qpn);
    if (!peer || meta.op > Meta::kWrite) {
      drop(request, peer.value_or(-1), Status::kLocalOperationError, "no such op or queue pair");
    } else if (!meta.is_stream_write() && !memory_.core_may_use(meta.laddr, meta.len)) {
      drop(request, *peer, Status::kLocalProtectionError, "the local buffer is out of range");
    } else if (roce::Requester& requester = queue_pair_to(*peer).requester; requester.has_room()) {
      requester.submit(request, gathered_);
    } else {
      return;
    }
    gathered_.clear();
    requests_.pop();
    next_start_ = fabric_->now + profile.request_interval;
  }
}

bool RoceStack::gather_data(const Meta& meta) {
  for (; gathered_.size() < meta.len && !data_.empty(); data_.pop()) {
    gathered_.insert(gathered_.end(), data_.front().bytes.begin(), data_.front().bytes.end());
  }
  return gathered_.size() >= meta.len;
}

void RoceStack::drop(const roce::Request& request, int peer, std::uint8_t status,
                     std::string_view cause) {
  fabric_->publish({.requester = node_,
                    .responder = peer,
                    .op = request.meta.op,
                    .raddr = request.meta.raddr,
                    .len = request.meta.len,
                    .dropped_because = cause});
  if (fabric_->profile.status == StatusBeats::kCompletions) {
    statuses_.push(request.completion(status));
  }
}

std::optional<int> RoceStack::next_packet(roce::Packet& packet) {
  // Every half of every queue pair gets a turn on the link.
  const std::size_t halves = 2 * queue_pairs_.size();
  for (std::size_t tried = 0; tried < halves; ++tried) {
    turn_ = turn_ + 1 == halves ? 0 : turn_ + 1;
    QueuePair& pair = queue_pairs_[turn_ / 2];
    if (turn_ % 2 == 0 && pair.responder.has_packet()) {
      pair.responder.send(packet);
      return pair.peer;
    }
    if (turn_ % 2 == 1 && pair.requester.sends_at() <= fabric_->now) {
      pair.requester.send(packet);
      return pair.peer;
    }
  }
  return {};
}

void RoceStack::plan_next_event() {
  // A request that is held up for any other reason is woken by whatever frees it.
  next_event_ = !requests_.empty() && next_start_ > fabric_->now ? next_start_ : kNever;
  Picoseconds sends_at = kNever;
  for (const QueuePair& pair : queue_pairs_) {
    sends_at = std::min(sends_at, pair.responder.has_packet() ? 0 : pair.requester.sends_at());
    next_event_ =
        std::min({next_event_, pair.requester.receives_at(), pair.responder.receives_at()});
  }
  next_event_ = std::max(fabric_->now, std::min(next_event_, std::max(sends_at, egress_free_)));
}

}  // namespace ubft
