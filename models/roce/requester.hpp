#pragma once

#include <vector>

#include "models/base/fifo.hpp"
#include "models/roce/fabric.hpp"
#include "models/words.hpp"

namespace ubft::roce {

/// Internal. The sending half of a queue pair. It cuts requests into packets, goes back to the
/// first unanswered packet after a gap or a timeout, and completes requests in order. After an
/// error it flushes every request that it is given.
class Requester {
 public:
  Requester(Endpoint end, Fifo<Status>& completions);

  [[nodiscard]] bool has_room() const { return queue_.size() < end_.fabric->profile.send_queue; }
  /// Takes a stream write's bytes by swapping buffers.
  void submit(const Request& request, std::vector<std::uint8_t>& bytes);

  [[nodiscard]] Picoseconds sends_at() const {
    if (sending_ == queue_.size()) return kNever;
    const Work& work = queue_[sending_];
    return work.is_read() && reads_sent_ == end_.fabric->profile.max_reads ? kNever : work.ready_at;
  }
  void send(Packet& packet);

  [[nodiscard]] Fifo<Packet>& inbox() { return inbox_; }
  /// When an answer lands or the timer runs out.
  [[nodiscard]] Picoseconds acts_at() const {
    return inbox_.empty() ? timeout_at_ : std::min(timeout_at_, inbox_.front().lands_at);
  }
  void act();

  /// Call when one of this requester's packets, or an answer to one, is lost. A stack that awaits
  /// no ACKs never times out before this call.
  void note_loss();

  /// The status with which the requester failed, if it has failed.
  [[nodiscard]] std::optional<std::uint8_t> error() const { return error_; }
  /// Completes the first request with `status`, and flushes the rest.
  void fail(std::uint8_t status);
  void reconnect();
  /// How many reads have been dropped since the last reconnect().
  [[nodiscard]] std::uint64_t reads_lost() const { return reads_lost_; }

 private:
  struct Work {
    Request request;
    std::vector<std::uint8_t> bytes;
    Picoseconds ready_at = 0;
    std::uint64_t first_psn = 0;
    std::uint64_t end_psn = 0;

    [[nodiscard]] bool is_read() const { return request.meta.op == Meta::kRead; }
  };

  bool receive(Packet& packet);
  bool land_response(Packet& packet);
  bool acknowledge_writes_up_to(std::uint64_t end_psn);
  void advance_to(std::uint64_t psn);
  void go_back();
  void restart_timer();
  void complete(const Request& request, std::uint8_t status);

  Endpoint end_;
  Fifo<Status>* completions_;
  Fifo<Work> queue_;
  Fifo<Packet> inbox_;
  std::size_t sending_ = 0;     // the index of the work that holds `unsent_psn_`
  std::size_t reads_sent_ = 0;  // reads among the work before `sending_`

  std::uint64_t unanswered_psn_ = 0;
  std::uint64_t unsent_psn_ = 0;
  std::uint64_t never_sent_psn_ = 0;
  std::uint64_t unassigned_psn_ = 0;

  Picoseconds timeout_at_ = kNever;
  unsigned retries_used_ = 0;  // since the last progress
  std::optional<std::uint8_t> error_;
  std::uint64_t reads_lost_ = 0;
  bool has_lost_a_packet_ = false;
};

}  // namespace ubft::roce
