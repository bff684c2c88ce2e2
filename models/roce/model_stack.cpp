#include "models/roce/model_stack.hpp"

#include <algorithm>

#include "models/roce/hazards.hpp"

namespace ubft::roce {

ModelStack::ModelStack(Fabric& fabric, int node, int nodes, Memory memory,
                       const QueuePairTable& queue_pairs)
    : RoceStack(fabric, node, std::move(memory), queue_pairs),
      late_writes_(memory_, fabric.profile.rules.write_shows_within,
                   Scope(*fabric.context, "roce", node).random("late writes")),
      by_peer_(static_cast<std::size_t>(nodes * numbers_.channels())) {
  if (fabric.profile.pipeline.depth > 0) pipeline_.emplace(fabric.profile.pipeline);
  // The order of opening is the order in which the queue pairs take turns.
  for (int peer = 0; peer < nodes; ++peer) {
    if (peer != node) open(peer, 0);
  }
  if (fabric.profile.status != StatusBeats::kNone) statuses_.push({.kind = Status::kStart});
}

ModelStack::QueuePair& ModelStack::queue_pair(int peer, int channel) {
  const int place = peer * numbers_.channels() + channel;
  QueuePair*& pair = by_peer_[static_cast<std::size_t>(place)];
  return pair != nullptr ? *pair : *(pair = &first_use(peer, channel));
}

ModelStack::QueuePair& ModelStack::first_use(int peer, int channel) {
  const auto found = std::ranges::find_if(queue_pairs_, [&](const std::unique_ptr<QueuePair>& it) {
    return it->end.peer == peer && it->end.channel == channel;
  });
  QueuePair& pair = found != queue_pairs_.end() ? **found : open(peer, channel);
  used_.insert(std::ranges::upper_bound(used_, pair.index, {}, &QueuePair::index), &pair);
  return pair;
}

ModelStack::QueuePair& ModelStack::open(int peer, int channel) {
  const auto random = [&](std::string_view purpose) {
    return Scope(*fabric_->context, "roce", node_)
        .random(fmt::format("{}{}{:'<{}}", purpose, peer, "", channel));
  };
  const auto end = [&](std::string_view half) {
    return Endpoint{fabric_, &memory_, node_, peer, channel, random(half)};
  };
  queue_pairs_.push_back(std::make_unique<QueuePair>(
      QueuePair{end(""), queue_pairs_.size(), Requester(end("requester"), statuses_),
                Responder(end("responder"), late_writes_), random("fates")}));
  return *queue_pairs_.back();
}

Fifo<Packet>& ModelStack::inbox_for(const Packet& packet) {
  QueuePair& pair = queue_pair(packet.sender, packet.channel);
  return packet.is_request() ? pair.responder.inbox() : pair.requester.inbox();
}

Picoseconds ModelStack::run() {
  for (QueuePair* pair : used_) {
    if (pair->reconnect_at > fabric_->now) continue;
    ModelStack& peer = stack_of(pair->end.peer);
    reconnect(*pair);
    peer.reconnect(peer.queue_pair(node_, pair->end.channel));
  }
  for (QueuePair* pair : used_) receive(*pair);
  start_requests();
  if (QueuePair* pair = pipeline_ ? next_from_pipeline() : next_by_turns()) send_packet(*pair);
  return next_event();
}

ModelStack& ModelStack::stack_of(int node) {
  return dynamic_cast<ModelStack&>(*fabric_->stacks[static_cast<std::size_t>(node)]);
}

void ModelStack::send_packet(QueuePair& pair) {
  const bool is_request = packet_.is_request();
  const bool is_ack = packet_.is_ack();
  packet_.channel = pair.end.channel;
  if (transmit(packet_, pair.end.peer, pair.fates) || is_ack) return;
  if (is_request) return pair.requester.note_loss();
  ModelStack& peer = stack_of(pair.end.peer);
  Requester& requester = peer.queue_pair(node_, pair.end.channel).requester;
  requester.note_loss();
  peer.wake(requester.acts_at());
}

void ModelStack::receive(QueuePair& pair) {
  while (pair.responder.acts_at() <= fabric_->now) {
    const Responder::Owed owed = pair.responder.act();
    if (pipeline_) book_answers(pair, owed);
  }
  while (pair.requester.acts_at() <= fabric_->now) pair.requester.act();
  if (!pair.in_error && (pair.requester.error() || pair.responder.in_error())) enter_error(pair);
}

void ModelStack::book_answers(QueuePair& pair, const Responder::Owed& owed) {
  const Profile& profile = fabric_->profile;
  const Picoseconds now = fabric_->now;
  const auto earliest = [&](std::size_t payload) {
    return now -
           std::min(now, profile.pipeline.margin + time_for(payload, profile.landing_ns_per_byte));
  };
  if (owed.ack) {
    pipeline_->book({.source = Pipeline::kAck,
                     .queue_pair = pair.index,
                     .waits_from = now,
                     .ready_at = now + profile.pipeline.ack_delay,
                     .passes_from = earliest(owed.bytes_written)});
  }
  if (owed.packets == 0) return;
  pipeline_->book({Pipeline::kResponse, pair.index, now,
                   now + profile.pipeline.latency + profile.fetch_latency, owed.packets});
  if (!owed.read) return;

  // Payloads are fetched in the order in which they were asked for, whatever the arbiter chooses.
  std::uint64_t passed = pipeline_->beats_waiting_at(earliest(0));
  for (std::size_t index = 0; index < requests_.size(); ++index)
    passed += requests_[index].beats_to_send();
  if (passed > profile.pipeline.payload_beats)
    fail_read_during_writes(pair.end, *owed.read, passed);
}

void ModelStack::enter_error(QueuePair& pair) {
  fabric_->publish_error(node_, pair.end.peer, pair.requester.error());
  // The host reconnects after a fault of the network, but not after a forbidden access.
  pair.has_lost_a_packet = pair.requester.error() == Status::kRetriesExceeded;
  if (pair.has_lost_a_packet) {
    const Picoseconds trying = (fabric_->profile.retries + 2) * fabric_->profile.timeout;
    pair.reconnect_at = fabric_->reconnection_of(node_, pair.end.peer, trying);
  }
  pair.in_error = true;
  pair.requester.fail(Status::kFlushed);
  // A stack that waits for no ACKs never learns of the loss, and goes on serving its peer.
  if (!pair.has_lost_a_packet || fabric_->profile.rules.awaits_acks) pair.responder.fail();
  judge_lost_reads(pair);
}

void ModelStack::review_reconnections() {
  for (QueuePair* pair : used_) {
    if (!pair->has_lost_a_packet) continue;
    pair->reconnect_at =
        std::min(pair->reconnect_at, fabric_->reconnection_of(node_, pair->end.peer, 0));
    wake(pair->reconnect_at);
  }
}

void ModelStack::reconnect(QueuePair& pair) {
  pair.requester.reconnect();
  pair.responder.reconnect();
  pair.in_error = pair.has_lost_a_packet = false;
  pair.reconnect_at = kNever;
  wake(fabric_->now);
}

void ModelStack::judge_lost_reads(const QueuePair& last) const {
  const std::size_t slots = fabric_->profile.rules.read_slots;
  std::uint64_t lost = 0;
  for (const QueuePair* pair : used_) lost += pair->requester.reads_lost();
  if (slots > 0 && lost >= slots) fail_lost_reads(*fabric_, node_, last.end.peer);
}

void ModelStack::start_requests() {
  const Profile& profile = fabric_->profile;
  if (pipeline_) pipeline_->hold_from(kNever);
  while (!requests_.empty() && next_start_ <= fabric_->now &&
         statuses_.size() < profile.status_queue &&
         (!pipeline_ || turns_booked_ < profile.pipeline.depth)) {
    const Request& request = requests_.front();
    const Meta& meta = request.meta;
    if (meta.is_stream_write() && !gather_data(meta)) {
      if (pipeline_ && turns_booked_ == 0) pipeline_->hold_from(request.posted_at);
      return;
    }

    const std::optional<QueuePairNumbers::FarEnd> far = numbers_.far_end_of(meta.qpn);
    if (!far || meta.op > Meta::kWrite) {
      drop(request, far ? far->peer : -1, Status::kLocalOperationError);
    } else if (!meta.is_stream_write() && !memory_.core_may_use(meta.laddr, meta.len)) {
      drop(request, far->peer, Status::kLocalProtectionError);
    } else if (const std::optional<int> to = fabric_->route(node_, far->peer); !to) {
      fabric_->publish(node_, far->peer, meta, kVanished);
    } else if (QueuePair& pair = queue_pair(*to, far->channel); pair.requester.has_room()) {
      start(request, pair);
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

bool ModelStack::gather_data(const Meta& meta) {
  for (; gathered_.size() < meta.len && !data_.empty(); data_.pop()) {
    gathered_.insert(gathered_.end(), data_.front().bytes.begin(), data_.front().bytes.end());
  }
  return gathered_.size() >= meta.len;
}

void ModelStack::start(const Request& request, QueuePair& pair) {
  const Profile& profile = fabric_->profile;
  const Meta& meta = request.meta;
  pair.requester.submit(request, gathered_);
  if (pair.requester.error()) {
    if (meta.op == Meta::kRead) judge_lost_reads(pair);
  } else if (pipeline_) {
    const Picoseconds fetch = request.fetches() ? profile.fetch_latency : 0;
    book_requests(
        pair,
        {Pipeline::kRequest, pair.index, request.posted_at + profile.pipeline.margin,
         std::max(request.posted_at + profile.pipeline.latency + fetch,
                  fabric_->now + std::max(fetch, profile.pipeline.data_latency)),
         meta.op == Meta::kRead ? 1 : packets_for(meta.len, profile.mtu), request.beats_to_send()});
  }
}

void ModelStack::drop(const Request& request, int peer, std::uint8_t status) {
  fabric_->publish(node_, peer, request.meta, status);
  if (fabric_->profile.status == StatusBeats::kCompletions) {
    statuses_.push(request.completion(status));
  }
}

ModelStack::QueuePair* ModelStack::next_by_turns() {
  if (egress_free_ > fabric_->now) return nullptr;
  // The requester and the responder of every queue pair each get a turn on the link.
  const std::size_t halves = 2 * queue_pairs_.size();
  for (std::size_t tried = 0; tried < halves; ++tried) {
    turn_ = turn_ + 1 == halves ? 0 : turn_ + 1;
    QueuePair& pair = *queue_pairs_[turn_ / 2];
    if (turn_ % 2 == 0 && pair.responder.has_packet()) {
      pair.responder.send(packet_);
      return &pair;
    }
    if (turn_ % 2 == 1 && pair.requester.sends_at() <= fabric_->now) {
      pair.requester.send(packet_);
      return &pair;
    }
  }
  return nullptr;
}

ModelStack::QueuePair* ModelStack::next_from_pipeline() {
  const Picoseconds now = fabric_->now;
  QueuePair* sender = nullptr;
  // A turn goes unused if its queue pair has failed since booking it, or must wait for answers.
  while (sender == nullptr && std::max(pipeline_->sends_at(), egress_free_) <= now) {
    const Pipeline::Turn turn = pipeline_->take();
    QueuePair& pair = *queue_pairs_[turn.queue_pair];
    if (turn.source == Pipeline::kAck) {
      if (pair.responder.send_urgent_ack(packet_)) sender = &pair;
      book_answers(pair, pair.responder.newly_owed());
    } else if (turn.source == Pipeline::kResponse) {
      if (pair.responder.has_packet()) (sender = &pair)->responder.send(packet_);
    } else {
      --pair.turns_booked;
      --turns_booked_;
      if (pair.requester.sends_at() <= now) (sender = &pair)->requester.send(packet_);
      start_requests();
    }
  }
  // Book turns for retransmissions, and for requests that had to wait.
  for (QueuePair* pair : used_) {
    if (pair->turns_booked == 0 && pair->requester.sends_at() != kNever)
      book_requests(*pair, {Pipeline::kRequest, pair->index, now, pair->requester.sends_at()});
  }
  pipeline_->choose(now);
  // Requests in the pipeline still count against the request queue, but always leave one place
  // free.
  const Profile& profile = fabric_->profile;
  const std::size_t counted = std::min<std::uint64_t>(turns_booked_, profile.pipeline.depth);
  request_room_ = profile.request_queue - std::min(counted, profile.request_queue - 1);
  return sender;
}

void ModelStack::book_requests(QueuePair& pair, const Pipeline::Turn& turn) {
  pair.turns_booked += turn.packets;
  turns_booked_ += turn.packets;
  pipeline_->book(turn);
}

Picoseconds ModelStack::next_event() const {
  // A request that is held up for any other reason is woken by whatever frees it.
  Picoseconds next = !requests_.empty() && next_start_ > fabric_->now ? next_start_ : kNever;
  Picoseconds sends_at = kNever;
  for (const QueuePair* pair : used_) {
    sends_at = std::min(sends_at, pair->responder.has_packet() ? 0 : pair->requester.sends_at());
    next =
        std::min({next, pair->requester.acts_at(), pair->responder.acts_at(), pair->reconnect_at});
  }
  if (pipeline_) {
    sends_at = pipeline_->sends_at();
    next = std::min(next, pipeline_->chooses_at());
  }
  return std::max(fabric_->now, std::min(next, std::max(sends_at, egress_free_)));
}

}  // namespace ubft::roce
