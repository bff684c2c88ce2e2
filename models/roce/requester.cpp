#include "models/roce/requester.hpp"

namespace ubft::roce {
namespace {

constexpr std::string_view kFlushed = "the queue pair is in error";

Opcode write_opcode(bool first, bool last) {
  if (first) return last ? Opcode::kWriteOnly : Opcode::kWriteFirst;
  return last ? Opcode::kWriteLast : Opcode::kWriteMiddle;
}

}  // namespace

void Requester::submit(const Request& request, std::vector<std::uint8_t>& bytes) {
  const Meta& meta = request.meta;
  if (in_error_) {
    publish(meta, kFlushed);
    complete(request, Status::kFlushed);
    return;
  }
  const Profile& profile = end_.fabric->profile;
  const bool fetches = meta.op == Meta::kWrite && !meta.is_stream_write();
  Work& work = queue_.extend();
  work.request = request;
  work.bytes.swap(bytes);
  work.ready_at = end_.fabric->now + (fetches ? profile.fetch_latency : 0);
  work.first_psn = unassigned_psn_;
  work.end_psn = unassigned_psn_ += packets_for(meta.len, profile.mtu);
}

void Requester::send(Packet& packet) {
  const Work& work = queue_[sending_];
  const Meta& meta = work.request.meta;
  const std::uint32_t mtu = end_.fabric->profile.mtu;
  const auto offset = static_cast<std::uint32_t>(unsent_psn_ - work.first_psn) * mtu;
  packet.psn = unsent_psn_ & kPsnMask;
  packet.address = meta.raddr + offset;
  packet.length = meta.len - offset;

  if (meta.op == Meta::kRead) {
    packet.opcode = Opcode::kReadRequest;
    packet.payload.clear();
    unsent_psn_ = work.end_psn;  // each response packet takes one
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
}

void Requester::receive() {
  Packet& packet = inbox_.front();
  const std::uint64_t psn = unwrap(packet.psn, unanswered_psn_);
  if (packet.opcode != Opcode::kAcknowledge) {
    if (!land_response(packet, psn)) return;
  } else if (packet.syndrome == Syndrome::kAck) {
    acknowledge_up_to(psn + 1);
  } else {
    acknowledge_up_to(psn);
    fail(Status::kRemoteAccessError);
  }
  inbox_.pop();
}

bool Requester::land_response(Packet& packet, std::uint64_t psn) {
  acknowledge_up_to(psn);  // a response shows that every write before it was executed
  const Work& read = queue_.front();
  const Meta& meta = read.request.meta;
  if (!end_.land(packet, meta.laddr + (psn - read.first_psn) * end_.fabric->profile.mtu)) {
    return false;
  }
  if (psn + 1 == read.end_psn) publish(meta, {});
  acknowledge_up_to(psn + 1);
  return true;
}

void Requester::acknowledge_up_to(std::uint64_t end_psn) {
  unanswered_psn_ = end_psn;
  for (; !queue_.empty() && queue_.front().end_psn <= end_psn; queue_.pop(), --sending_) {
    complete(queue_.front().request, Status::kSuccess);
  }
}

void Requester::fail(std::uint8_t status) {
  in_error_ = true;
  sending_ = 0;
  std::string_view cause = "the peer does not open that memory to this node";
  for (; !queue_.empty(); queue_.pop()) {
    publish(queue_.front().request.meta, cause);
    complete(queue_.front().request, status);
    status = Status::kFlushed;
    cause = kFlushed;
  }
}

void Requester::complete(const Request& request, std::uint8_t status) {
  if (end_.fabric->profile.status == StatusBeats::kCompletions) {
    completions_->push(request.completion(status));
  }
}

void Requester::publish(const Meta& meta, std::string_view dropped_because) const {
  end_.fabric->publish({.requester = end_.node,
                        .responder = end_.peer,
                        .op = meta.op,
                        .raddr = meta.raddr,
                        .len = meta.len,
                        .dropped_because = dropped_because});
}

}  // namespace ubft::roce
