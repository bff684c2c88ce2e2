#pragma once

#include <vector>

#include "sim/checkers/decision_merger.hpp"

namespace ubft {

/// Internal. Judges the replicas that are faulty but never lie. A client may have acted on what
/// such a replica gave out, so the correct replicas must decide the same at that `k`.
class DurabilityChecker : public Observer {
 public:
  DurabilityChecker(Context& context, int replicas, std::uint32_t first_k);

  [[nodiscard]] bool watches(Port port) const override { return is_decision(port); }
  /// Takes the decisions of those faulty replicas only.
  void on_transfer(const Transfer& transfer) override;
  /// Takes the value that the correct replicas have decided at their next position.
  void on_agreed(std::uint32_t value);

  /// From now on the replica's decisions come from a new core, which starts at the first `k`.
  void restart(int replica);

  /// How many decisions it takes to cover all that the replica has given out.
  [[nodiscard]] std::uint64_t reach(int replica) const {
    return members_[static_cast<std::size_t>(replica)].reach;
  }

  /// Judges what is still unconfirmed. A decision is lost if it is among the first `overdue`.
  void finish(std::uint64_t overdue);
  /// Says that no more will come from a restarted core, so that a gap in its `k` is certain.
  void close(int replica);

 private:
  struct Answer {
    SeenDecision seen;
    int replica = 0;
    bool after_restart = false;
  };

  struct Member {
    std::uint64_t reach = 0;
    std::optional<DecisionMerger> merger;  // of a restarted core
  };

  [[nodiscard]] std::uint32_t position_of(const Answer& answer) const {
    return answer.seen.word.k - first_k_;
  }
  /// False if the correct replicas have yet to reach the answer.
  bool compare(const Answer& answer);
  Evidence fail(const Answer& answer, std::string_view but);

  Context* context_;
  std::uint32_t first_k_;
  std::vector<Member> members_;
  std::vector<std::uint32_t> agreed_;  // all of them, since a restarted core gives all out again
  Fifo<Answer> unconfirmed_;
};

}  // namespace ubft
