#include "models/roce/responder.hpp"

namespace ubft::roce {

void Responder::receive() {
  Packet& packet = inbox_.front();
  if (in_error_) {
    // Dropped: the requester flushes it.
  } else if (packet.has_reth() && !is_allowed(packet)) {
    answers_.push({.syndrome = Syndrome::kRemoteAccessError, .psn = expected_psn_});
    in_error_ = true;
  } else if (packet.opcode == Opcode::kReadRequest) {
    execute_read(packet);
  } else if (!execute_write(packet)) {
    return;
  }
  inbox_.pop();
}

bool Responder::is_allowed(const Packet& packet) const {
  return packet.opcode == Opcode::kReadRequest
             ? end_.memory->peer_may_read(end_.peer, packet.address, packet.length)
             : end_.memory->peer_may_write(end_.peer, packet.address, packet.length);
}

bool Responder::execute_write(Packet& packet) {
  if (packet.has_reth()) {
    address_ = packet.address;
    length_ = packet.length;
    landed_ = 0;
  }
  if (!end_.land(packet, address_ + landed_)) return false;
  landed_ += static_cast<std::uint32_t>(packet.payload.size());
  if (landed_ == length_) {
    end_.fabric->publish({.requester = end_.peer,
                          .responder = end_.node,
                          .op = Meta::kWrite,
                          .raddr = address_,
                          .len = length_});
  }
  // Acknowledgements are cumulative, so one that still waits for the link is replaced.
  const bool replaces = !answers_.empty() && answers_.back().opcode == Opcode::kAcknowledge;
  (replaces ? answers_.back() : answers_.extend()) = {.psn = expected_psn_++};
  return true;
}

void Responder::execute_read(const Packet& packet) {
  answers_.push({.opcode = Opcode::kResponseFirst,
                 .psn = expected_psn_,
                 .address = packet.address,
                 .length = packet.length});
  ++reads_;
  expected_psn_ += packets_for(packet.length, end_.fabric->profile.mtu);
}

void Responder::send(Packet& packet) {
  Answer& answer = answers_.front();
  const std::uint32_t length = std::min(answer.length, end_.fabric->profile.mtu);
  packet.opcode = answer.opcode;
  packet.syndrome = answer.syndrome;
  packet.psn = answer.psn & kPsnMask;
  packet.payload.resize(length);
  if (answer.opcode == Opcode::kAcknowledge) {
    answers_.pop();
    return;
  }
  end_.memory->read(answer.address, packet.payload);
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
