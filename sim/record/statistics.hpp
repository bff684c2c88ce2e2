#pragma once

#include <map>
#include <optional>
#include <vector>

#include "models/base/fifo.hpp"
#include "models/words.hpp"
#include "sim/checkers/observer.hpp"

namespace ubft {

/// One proposal, from its `input` handshake to its `output` handshake.
struct Round {
  int replica = 0;
  Decision decision;
  Cycle proposed = 0;
  Cycle decided = 0;
};

/// Latency and throughput. Its memory does not grow with the length of a run.
class Statistics : public Observer {
 public:
  static constexpr std::size_t kRoundsKept = 8;

  explicit Statistics(int replicas)
      : proposed_(static_cast<std::size_t>(replicas)), given_(proposed_.size()) {}

  [[nodiscard]] bool watches(Port port) const override { return port <= Port::kRemoteUpdate; }
  void on_transfer(const Transfer& transfer) override;

  [[nodiscard]] const std::vector<Round>& first_rounds() const { return first_rounds_; }

  /// Each decision counts as fast or slow by its path at the first replica that gave it out.
  [[nodiscard]] std::uint64_t fast_decisions() const { return fast_decisions_; }
  [[nodiscard]] std::uint64_t slow_decisions() const { return slow_decisions_; }

  /// The given percentile of round latency, by nearest rank. 0 gives the lowest latency.
  [[nodiscard]] std::optional<Cycle> latency(unsigned percent) const;

  /// Internal. How many rounds took each number of cycles, how many there were, and the last one.
  [[nodiscard]] const std::map<Cycle, std::uint64_t>& latencies() const { return latencies_; }
  [[nodiscard]] std::uint64_t rounds() const { return rounds_; }
  [[nodiscard]] Cycle last_latency() const { return last_latency_; }

  /// From the first proposal to the last decision at any replica.
  [[nodiscard]] Cycle busy_cycles() const {
    return last_decision_ > first_proposal_ ? last_decision_ - first_proposal_ : 0;
  }

 private:
  void end_round(const Transfer& output);

  std::vector<Fifo<Cycle>> proposed_;
  std::vector<std::uint64_t> given_;
  std::uint64_t fast_decisions_ = 0;
  std::uint64_t slow_decisions_ = 0;
  std::vector<Round> first_rounds_;
  std::map<Cycle, std::uint64_t> latencies_;
  std::uint64_t rounds_ = 0;
  Cycle last_latency_ = 0;
  Cycle first_proposal_ = kNever;
  Cycle last_decision_ = 0;
};

}  // namespace ubft
