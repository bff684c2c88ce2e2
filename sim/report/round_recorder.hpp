#pragma once

#include <deque>
#include <map>

#include "sim/cluster/options.hpp"
#include "sim/kernel/diagnostician.hpp"

namespace ubft {

/// Internal. One proposal's way through the cluster.
struct RecordedRound {
  /// A stretch of the chain of messages that its proposer had to wait for.
  struct Leg {
    Cycle cycles = 0;
    int replica = 0;                     // the replica that spent the cycles, or sent the message
    std::optional<std::size_t> message;  // unset if the cycles were spent in the core
    std::string until;                   // what ended a leg in the core
  };

  std::uint32_t k = 0;
  std::optional<std::uint32_t> value;
  int proposer = -1;
  Cycle proposed = kNever;
  std::vector<Cycle> decided;  // by replica; kNever if it never was
  std::vector<Diagnostician::Message> messages;

  /// From the proposal to its `output`; empty if it never came out.
  [[nodiscard]] std::vector<Leg> critical_path() const;
};

/// Internal. Keeps the requests of `count` rounds, from `first_k` on, or of the slowest round.
class RoundRecorder : public RequestTracker {
 public:
  RoundRecorder(const ClusterOptions& options, const CoreDesign& design,
                std::optional<std::uint32_t> first_k, std::uint32_t count);
  enum Slowest { kSlowest };
  RoundRecorder(const ClusterOptions& options, const CoreDesign& design, Slowest);

  [[nodiscard]] bool watches(Port port) const override { return port <= Port::kTxData; }
  void on_transfer(const Transfer& transfer) override;

  /// The rounds that began. After a failure, the last one may be unfinished.
  std::vector<RecordedRound> finish(Cycle now);

 private:
  void on_sent(const TrackedRequest& request) override { diagnostician_->on_sent(request); }
  void on_ended(const TrackedRequest& request) override;
  void on_decision(const Transfer& transfer);
  void follow_slowest(const Transfer& transfer, const Decision& decision);
  /// Opens a round, and forgets all others.
  RecordedRound& open_alone(std::uint32_t k);
  RecordedRound* open(std::uint32_t k);
  void close(RecordedRound& round);
  void close_all();
  /// The replica with the oldest proposal that has not come out, if any.
  [[nodiscard]] std::optional<std::size_t> longest_waiting() const;

  std::uint32_t next_k_;  // after the highest decided
  std::uint32_t first_k_;
  std::uint32_t count_;
  std::uint32_t faulty_;  // a bit for each replica that no round waits for
  std::unique_ptr<Diagnostician> diagnostician_;
  std::vector<std::deque<std::pair<Cycle, std::uint32_t>>> proposals_;
  std::deque<TrackedRequest> ended_;             // since the oldest round that is still open
  std::map<std::uint32_t, RecordedRound> open_;  // by distance from first_k_
  std::vector<RecordedRound> closed_;

  std::optional<Cycle> worst_latency_;  // set if the slowest round is wanted
  std::uint32_t untimed_ = 0;  // the replicas that are faulty from the start, as for Statistics
  /// By replica, the `k` and the cycle of its last decisions. Any of them may be the slowest's.
  std::vector<std::deque<std::pair<std::uint32_t, Cycle>>> recent_;
};

}  // namespace ubft
