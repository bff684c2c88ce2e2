#pragma once

#include "models/base/fifo.hpp"
#include "models/roce/fabric.hpp"

namespace ubft::roce {

/// Internal. The receiving half of a queue pair: executes a peer's requests in order, within the
/// regions opened to that peer, and answers them. A gap gets one NAK. A duplicate write is only
/// acknowledged, and a duplicate read is executed again.
class Responder {
 public:
  explicit Responder(Endpoint end) : end_(end) { reconnect(); }

  [[nodiscard]] Fifo<Packet>& inbox() { return inbox_; }
  [[nodiscard]] Picoseconds acts_at() const {
    if (inbox_.empty()) return kNever;
    // A write must not change what an earlier read returns.
    const bool waits = reads_ > 0 && inbox_.front().opcode != Opcode::kReadRequest;
    return waits ? kNever : inbox_.front().lands_at;
  }
  void act();

  [[nodiscard]] bool has_packet() const { return !answers_.empty(); }
  void send(Packet& packet);

  [[nodiscard]] std::uint32_t requests_executed() const { return messages_; }
  [[nodiscard]] bool in_error() const { return in_error_; }
  /// From now on it drops what arrives, but still sends the answers that it owes.
  void fail() { in_error_ = true; }
  void reconnect();

 private:
  /// An acknowledgement, or what is left of a read's response.
  struct Answer {
    Opcode opcode = Opcode::kAcknowledge;
    Syndrome syndrome = Syndrome::kAck;
    std::uint64_t psn = 0;
    std::uint64_t address = 0;
    std::uint32_t length = 0;
  };

  bool receive(Packet& packet);
  [[nodiscard]] bool is_allowed(const Packet& packet) const;
  bool execute_write(Packet& packet);
  void execute_read(const Packet& packet, std::uint64_t psn);
  void acknowledge();

  Endpoint end_;
  Fifo<Packet> inbox_;
  Fifo<Answer> answers_;
  std::size_t reads_ = 0;  // among the answers
  std::uint64_t expected_psn_ = 0;
  std::uint32_t messages_ = 0;
  bool gap_reported_ = false;
  bool in_error_ = false;

  Meta write_;  // in progress
  std::uint32_t landed_ = 0;
};

}  // namespace ubft::roce
