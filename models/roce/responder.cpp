#include "models/roce/responder.hpp"

namespace ubft::roce {

/// A packet that has begun to land is on its way to memory, whatever becomes of its queue pair.
void Responder::finish_landing() {
  if (!inbox_.empty() && inbox_.front().partly_landed)
    end_.land(inbox_.front(), write_.raddr + landed_);
}

void Responder::reconnect() {
  finish_landing();
  inbox_.clear();
  answers_.clear();
  urgent_acks_.clear();
  reads_ = messages_ = 0;
  expected_psn_ = end_.fabric->first_psn();
  gap_reported_ = in_error_ = false;
}

Responder::Owed Responder::act() {
  if (in_error_) finish_landing();
  if (in_error_ || receive(inbox_.front())) inbox_.pop();
  return newly_owed();
}

/// Returns false if only part of the packet landed, so that it must be received again.
bool Responder::receive(Packet& packet) {
  const std::uint64_t psn = unwrap(packet.psn, expected_psn_);
  if (psn > expected_psn_) {
    if (!gap_reported_) answer({.syndrome = Syndrome::kSequenceError, .psn = expected_psn_});
    gap_reported_ = true;
    return true;
  }
  if (psn == expected_psn_) gap_reported_ = false;

  if (packet.has_reth() && !is_allowed(packet)) {
    answer({.syndrome = Syndrome::kRemoteAccessError, .psn = psn});
    fail();
  } else if (packet.opcode == Opcode::kReadRequest) {
    execute_read(packet, psn);
  } else {
    if (psn == expected_psn_ && !execute_write(packet)) return false;
    owed_.ack = end_.fabric->profile.pipeline.depth > 0;
    owed_.bytes_written = packet.payload.size();
    owed_.ack ? urgent_acks_.push(psn) : acknowledge();
  }
  return true;
}

bool Responder::is_allowed(const Packet& packet) const {
  const int peer = end_.fabric->identity_of(end_.peer);
  return packet.opcode == Opcode::kReadRequest
             ? end_.memory->peer_may_read(peer, packet.address, packet.length)
             : end_.memory->peer_may_write(peer, packet.address, packet.length);
}

bool Responder::execute_write(Packet& packet) {
  if (packet.has_reth()) {
    write_ = {.op = Meta::kWrite, .raddr = packet.address, .len = packet.length};
    landed_ = 0;
  }
  if (!packet.partly_landed)
    late_writes_->hide(write_.raddr + landed_, packet.payload.size(), end_.fabric->now);
  if (!end_.land(packet, write_.raddr + landed_)) return false;
  ++expected_psn_;
  landed_ += static_cast<std::uint32_t>(packet.payload.size());
  if (landed_ == write_.len) {
    ++messages_;
    end_.fabric->publish(end_.peer, end_.node, write_);
  }
  return true;
}

void Responder::execute_read(const Packet& packet, std::uint64_t psn) {
  const std::uint32_t mtu = end_.fabric->profile.mtu;
  if (psn == expected_psn_) {
    expected_psn_ += packets_for(packet.length, mtu);
    ++messages_;
  }
  // If the requester has gone back, it would drop the queued answers from this PSN on.
  while (!answers_.empty() &&
         answers_.back().psn + packets_for(answers_.back().length, mtu) > psn) {
    if (answers_.back().opcode != Opcode::kAcknowledge) --reads_;
    answers_.pop_back();
  }
  const ServedRead& read = owed_.read.emplace(ServedRead{packet.address, packet.length});
  answer({Opcode::kResponseFirst, Syndrome::kAck, psn, read.address, read.length, read});
  ++reads_;
}

void Responder::acknowledge() {
  // Acknowledgements are cumulative, so one that still waits for the link is replaced.
  const bool replaces = !answers_.empty() && answers_.back().opcode == Opcode::kAcknowledge &&
                        answers_.back().syndrome == Syndrome::kAck;
  if (replaces) answers_.pop_back();
  answer({.psn = expected_psn_ - 1});
}

void Responder::answer(const Answer& answer) {
  answers_.push(answer);
  owed_.packets += packets_for(answer.length, end_.fabric->profile.mtu);
}

bool Responder::send_urgent_ack(Packet& packet) {
  if (urgent_acks_.empty()) return false;
  const std::uint64_t write_psn = urgent_acks_.front();
  urgent_acks_.pop();
  // The ACK covers everything that has arrived so far, and the requester drops any read response
  // that an ACK has covered.
  for (std::size_t index = 0; reads_ > 0; ++index) {
    const Answer& owed = answers_[index];
    if (owed.opcode == Opcode::kAcknowledge) continue;
    (owed.psn > write_psn ? fail_read_behind_write : fail_write_behind_read)(end_, owed.read);
    acknowledge();
    return false;
  }
  packet.opcode = Opcode::kAcknowledge;
  packet.syndrome = Syndrome::kAck;
  packet.messages = messages_;
  packet.psn = (expected_psn_ - 1) & kPsnMask;
  packet.payload.clear();
  return true;
}

void Responder::send(Packet& packet) {
  Answer& answer = answers_.front();
  const std::uint32_t length = std::min(answer.length, end_.fabric->profile.mtu);
  packet.opcode = answer.opcode;
  packet.syndrome = answer.syndrome;
  packet.messages = messages_;
  packet.psn = answer.psn & kPsnMask;
  packet.payload.resize(length);
  if (answer.opcode == Opcode::kAcknowledge) {
    answers_.pop();
    return;
  }
  late_writes_->read(answer.address, packet.payload, end_.fabric->now);
  if (length < answer.length) {
    answer.opcode = Opcode::kResponseMiddle;
    ++answer.psn;
    answer.address += length;
    answer.length -= length;
    return;
  }
  const bool first = answer.opcode == Opcode::kResponseFirst;
  packet.opcode = first ? Opcode::kResponseOnly : Opcode::kResponseLast;
  answers_.pop();
  --reads_;
}

}  // namespace ubft::roce
