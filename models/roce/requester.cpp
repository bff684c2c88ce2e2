#include "models/roce/requester.hpp"

namespace ubft::roce {
namespace {

Opcode write_opcode(bool first, bool last) {
  if (first) return last ? Opcode::kWriteOnly : Opcode::kWriteFirst;
  return last ? Opcode::kWriteLast : Opcode::kWriteMiddle;
}

}  // namespace

Requester::Requester(Endpoint end, Fifo<Status>& completions)
    : end_(end), completions_(&completions) {
  reconnect();
}

void Requester::reconnect() {
  fail(Status::kFlushed);
  error_.reset();
  inbox_.clear();
  retries_used_ = 0;
  reads_lost_ = 0;
  has_lost_a_packet_ = false;
  unanswered_psn_ = unsent_psn_ = never_sent_psn_ = unassigned_psn_ = end_.fabric->first_psn();
}

void Requester::submit(const Request& request, std::vector<std::uint8_t>& bytes) {
  if (error_) return complete(request, Status::kFlushed);
  const Meta& meta = request.meta;
  const Profile& profile = end_.fabric->profile;
  Work& work = queue_.extend();
  work.request = request;
  work.bytes.swap(bytes);
  work.ready_at = end_.fabric->now + (request.fetches() ? profile.fetch_latency : 0);
  work.first_psn = unassigned_psn_;
  work.end_psn = unassigned_psn_ += packets_for(meta.len, profile.mtu);
}

void Requester::send(Packet& packet) {
  const Work& work = queue_[sending_];
  const Meta& meta = work.request.meta;
  const std::uint32_t mtu = end_.fabric->profile.mtu;
  const auto offset = static_cast<std::uint32_t>(unsent_psn_ - work.first_psn) * mtu;
  if (unsent_psn_ < never_sent_psn_) ++end_.fabric->counters.retransmitted;
  packet.psn = unsent_psn_ & kPsnMask;
  packet.address = meta.raddr + offset;
  packet.length = meta.len - offset;

  if (work.is_read()) {
    packet.opcode = Opcode::kReadRequest;
    packet.payload.clear();
    unsent_psn_ = work.end_psn;  // each response packet takes one PSN
    ++reads_sent_;
  } else {
    packet.opcode = write_opcode(offset == 0, ++unsent_psn_ == work.end_psn);
    packet.payload.resize(std::min(packet.length, mtu));
    if (meta.is_stream_write()) {
      std::copy_n(work.bytes.begin() + offset, packet.payload.size(), packet.payload.begin());
    } else {
      end_.memory->read(meta.laddr + offset, packet.payload);
    }
  }
  if (unsent_psn_ == work.end_psn) ++sending_;
  never_sent_psn_ = std::max(never_sent_psn_, unsent_psn_);
  if (timeout_at_ == kNever) restart_timer();
}

void Requester::act() {
  if (inbox_.empty() || inbox_.front().lands_at > end_.fabric->now) return go_back();
  if (error_ || receive(inbox_.front())) inbox_.pop();
  // Even an answer out of order shows that the peer is still working through the queue.
  restart_timer();
}

/// Returns false if only part of the packet landed, so that it must be received again.
bool Requester::receive(Packet& packet) {
  const std::uint64_t psn = unwrap(packet.psn, unanswered_psn_);
  if (psn < unanswered_psn_) return true;

  // Any answer shows that the writes before it were executed. An unfinished read before it must
  // have lost part of its response. Every answer until the retry shows the same gap, so go back
  // only once.
  const bool is_ack = packet.opcode == Opcode::kAcknowledge;
  const bool in_order = acknowledge_writes_up_to(packet.is_ack() ? psn + 1 : psn);
  if (is_ack && packet.syndrome == Syndrome::kRemoteAccessError) {
    fail(in_order ? Status::kRemoteAccessError : Status::kFlushed);
  } else if (!in_order) {
    if (retries_used_ == 0) go_back();
  } else if (!is_ack) {
    return land_response(packet);
  } else if (packet.syndrome == Syndrome::kSequenceError) {
    go_back();
  }
  return true;
}

bool Requester::land_response(Packet& packet) {
  const Work& read = queue_.front();
  const Meta& meta = read.request.meta;
  const std::uint64_t offset = (unanswered_psn_ - read.first_psn) * end_.fabric->profile.mtu;
  if (!end_.land(packet, meta.laddr + offset)) return false;
  if (unanswered_psn_ + 1 == read.end_psn) end_.fabric->publish(end_.node, end_.peer, meta);
  advance_to(unanswered_psn_ + 1);
  return true;
}

/// Returns false if it stops early, at a read.
bool Requester::acknowledge_writes_up_to(std::uint64_t end_psn) {
  while (unanswered_psn_ < end_psn) {
    if (queue_.front().is_read()) return false;
    advance_to(std::min(end_psn, queue_.front().end_psn));
  }
  return true;
}

/// `psn` must lie within the first work in the queue, or at its end.
void Requester::advance_to(std::uint64_t psn) {
  unanswered_psn_ = psn;
  unsent_psn_ = std::max(unsent_psn_, psn);  // a late answer spares a retransmission
  retries_used_ = 0;
  const Work& work = queue_.front();
  if (psn < work.end_psn) return;
  if (sending_ > 0) {
    --sending_;
    if (work.is_read()) --reads_sent_;
  }
  complete(work.request, Status::kSuccess);
  queue_.pop();
}

void Requester::go_back() {
  if (retries_used_++ == end_.fabric->profile.retries) return fail(Status::kRetriesExceeded);
  unsent_psn_ = unanswered_psn_;
  sending_ = reads_sent_ = 0;
  restart_timer();
}

void Requester::note_loss() {
  has_lost_a_packet_ = true;
  if (timeout_at_ == kNever) restart_timer();
}

void Requester::restart_timer() {
  const bool waiting = !error_ && unanswered_psn_ < never_sent_psn_ &&
                       (has_lost_a_packet_ || end_.fabric->profile.rules.awaits_acks);
  timeout_at_ = waiting ? end_.fabric->now + end_.fabric->profile.timeout : kNever;
}

void Requester::fail(std::uint8_t status) {
  error_ = status;
  timeout_at_ = kNever;
  sending_ = reads_sent_ = 0;
  for (; !queue_.empty(); queue_.pop(), status = Status::kFlushed) {
    complete(queue_.front().request, status);
  }
}

void Requester::complete(const Request& request, std::uint8_t status) {
  if (status != Status::kSuccess) {
    end_.fabric->publish(end_.node, end_.peer, request.meta, status);
    if (request.meta.op == Meta::kRead) ++reads_lost_;
  }
  if (end_.fabric->profile.status == StatusBeats::kCompletions) {
    completions_->push(request.completion(status));
  }
}

}  // namespace ubft::roce
