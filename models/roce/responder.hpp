#pragma once

#include <utility>

#include "models/base/fifo.hpp"
#include "models/roce/hazards.hpp"
#include "models/roce/late_writes.hpp"

namespace ubft::roce {

/// Internal. The receiving half of a queue pair: executes a peer's requests in order, within the
/// regions opened to that peer, and answers them. A gap gets one NAK. A duplicate write is only
/// acknowledged, and a duplicate read is executed again.
class Responder {
 public:
  /// Answers that have just become due. A pipeline must book turns for them.
  struct Owed {
    bool ack = false;               // for send_urgent_ack()
    std::uint64_t packets = 0;      // for send()
    std::size_t bytes_written = 0;  // by the packet that the ACK is for
    std::optional<ServedRead> read;
  };

  Responder(Endpoint end, LateWrites& late_writes) : end_(end), late_writes_(&late_writes) {
    reconnect();
  }

  [[nodiscard]] Fifo<Packet>& inbox() { return inbox_; }
  [[nodiscard]] Picoseconds acts_at() const {
    if (inbox_.empty()) return kNever;
    // Where memory keeps order, a write must not change what an earlier read returns.
    const bool waits = reads_ > 0 && inbox_.front().opcode != Opcode::kReadRequest &&
                       end_.fabric->profile.rules.write_shows_within == 0;
    return waits ? kNever : inbox_.front().lands_at;
  }
  Owed act();
  Owed newly_owed() { return std::exchange(owed_, {}); }

  [[nodiscard]] bool has_packet() const { return !answers_.empty(); }
  void send(Packet& packet);
  /// In a pipeline, an ACK does not queue behind the other answers. Returns false if no ACK is
  /// waiting, or if the ACK would spoil a read. In the second case a check fails, and the ACK
  /// queues behind the other answers.
  bool send_urgent_ack(Packet& packet);

  [[nodiscard]] std::uint32_t requests_executed() const { return messages_; }
  [[nodiscard]] bool in_error() const { return in_error_; }
  /// After this call the responder drops incoming packets, but still sends the answers that it
  /// owes.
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
    ServedRead read;
  };

  bool receive(Packet& packet);
  void finish_landing();
  [[nodiscard]] bool is_allowed(const Packet& packet) const;
  bool execute_write(Packet& packet);
  void execute_read(const Packet& packet, std::uint64_t psn);
  void acknowledge();
  void answer(const Answer& answer);

  Endpoint end_;
  LateWrites* late_writes_;
  Fifo<Packet> inbox_;
  Fifo<Answer> answers_;
  std::size_t reads_ = 0;            // how many of `answers_` are reads
  Fifo<std::uint64_t> urgent_acks_;  // the PSN of the write that each ACK is for
  Owed owed_;
  std::uint64_t expected_psn_ = 0;
  std::uint32_t messages_ = 0;
  bool gap_reported_ = false;
  bool in_error_ = false;

  Meta write_;  // the write in progress
  std::uint32_t landed_ = 0;
};

}  // namespace ubft::roce
