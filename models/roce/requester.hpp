#pragma once

#include <vector>

#include "models/base/fifo.hpp"
#include "models/roce/fabric.hpp"
#include "models/words.hpp"

namespace ubft::roce {

/// Internal. A request, numbered in the order in which its node took it.
struct Request {
  Meta meta;
  std::uint32_t number = 0;

  [[nodiscard]] Status completion(std::uint8_t status) const {
    return {Status::kCompletion, status, meta.op, meta.qpn, meta.len, number};
  }
};

/// Internal. The sending half of a queue pair: cuts requests into packets, and completes them in
/// order as they are answered. After an error it takes requests only to flush them.
class Requester {
 public:
  Requester(Endpoint end, Fifo<Status>& completions) : end_(end), completions_(&completions) {}

  [[nodiscard]] bool has_room() const { return queue_.size() < end_.fabric->profile.send_queue; }
  /// Takes a stream write's bytes by swapping buffers.
  void submit(const Request& request, std::vector<std::uint8_t>& bytes);

  [[nodiscard]] Picoseconds sends_at() const {
    return sending_ < queue_.size() ? queue_[sending_].ready_at : kNever;
  }
  void send(Packet& packet);

  [[nodiscard]] Fifo<Packet>& inbox() { return inbox_; }
  [[nodiscard]] Picoseconds receives_at() const {
    return inbox_.empty() ? kNever : inbox_.front().lands_at;
  }
  void receive();

 private:
  struct Work {
    Request request;
    std::vector<std::uint8_t> bytes;
    Picoseconds ready_at = 0;
    std::uint64_t first_psn = 0;
    std::uint64_t end_psn = 0;
  };

  bool land_response(Packet& packet, std::uint64_t psn);
  void acknowledge_up_to(std::uint64_t end_psn);
  void fail(std::uint8_t status);
  void complete(const Request& request, std::uint8_t status);
  void publish(const Meta& meta, std::string_view dropped_because) const;

  Endpoint end_;
  Fifo<Status>* completions_;
  Fifo<Work> queue_;
  Fifo<Packet> inbox_;
  std::size_t sending_ = 0;  // the first work with a packet left to send
  std::uint64_t unanswered_psn_ = 0;
  std::uint64_t unsent_psn_ = 0;
  std::uint64_t unassigned_psn_ = 0;
  bool in_error_ = false;
};

}  // namespace ubft::roce
