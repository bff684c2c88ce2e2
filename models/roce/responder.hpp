#pragma once

#include "models/base/fifo.hpp"
#include "models/roce/fabric.hpp"

namespace ubft::roce {

/// Internal. The receiving half of a queue pair: executes a peer's requests in order, within the
/// regions opened to that peer, and answers them.
class Responder {
 public:
  explicit Responder(Endpoint end) : end_(end) {}

  [[nodiscard]] Fifo<Packet>& inbox() { return inbox_; }
  [[nodiscard]] Picoseconds receives_at() const {
    if (inbox_.empty()) return kNever;
    // A write must not change what an earlier read returns.
    const bool waits = reads_ > 0 && inbox_.front().opcode != Opcode::kReadRequest;
    return waits ? kNever : inbox_.front().lands_at;
  }
  void receive();

  [[nodiscard]] bool has_packet() const { return !answers_.empty(); }
  void send(Packet& packet);

 private:
  /// An acknowledgement, or what is left of a read's response.
  struct Answer {
    Opcode opcode = Opcode::kAcknowledge;
    Syndrome syndrome = Syndrome::kAck;
    std::uint64_t psn = 0;
    std::uint64_t address = 0;
    std::uint32_t length = 0;
  };

  [[nodiscard]] bool is_allowed(const Packet& packet) const;
  bool execute_write(Packet& packet);
  void execute_read(const Packet& packet);

  Endpoint end_;
  Fifo<Packet> inbox_;
  Fifo<Answer> answers_;
  std::size_t reads_ = 0;  // among the answers
  std::uint64_t expected_psn_ = 0;
  bool in_error_ = false;

  // The write in progress.
  std::uint64_t address_ = 0;
  std::uint32_t length_ = 0;
  std::uint32_t landed_ = 0;
};

}  // namespace ubft::roce
