#pragma once

#include <vector>

#include "models/base/context.hpp"
#include "sim/checkers/observer.hpp"

namespace ubft {

/// Internal. Which replicas give out the decision for a proposal. This depends on the core's ports.
enum class Answers { kEveryReplica, kProposer, kNobody };

/// Counts the decisions that each replica owes, and notices when none comes for too long.
class ProgressChecker : public Observer {
 public:
  ProgressChecker(Context& context, int replicas, Cycle timeout,
                  Answers answers = Answers::kEveryReplica);

  [[nodiscard]] Answers answers() const { return answers_; }

  /// A proposal is due from when it is offered, so a core that never takes it times out too.
  void on_offer(int replica);

  /// Marks a replica as faulty. It then owes no decisions, and its proposals are due only once
  /// another replica has decided them.
  void excuse(int replica);
  /// Internal. A faulty replica has restarted. It owes no decisions but those for the proposals
  /// that it is offered from now on.
  void rejoin(int replica);
  /// Internal. Makes that many decisions due, because a faulty replica has given them out.
  void await(std::uint64_t decisions);
  /// Internal. Call before a replica leaves in mid-run: the others still owe what it gave out.
  void keep_decisions_due(int replica);
  /// Internal. While a correct replica is away it owes nothing, and its proposals are not due.
  void set_away(int replica, bool is_away);
  [[nodiscard]] bool is_away(int replica) const { return has_bit(away_, replica); }
  /// Internal. Applies to the present wait too.
  void set_timeout(Cycle timeout);

  [[nodiscard]] bool watches(Port port) const override {
    return answers_ == Answers::kNobody ? port == Port::kInput : is_decision(port);
  }
  void on_transfer(const Transfer& transfer) override;

  /// How many decisions every correct replica has given out. With Answers::kProposer, how many the
  /// proposers have given out.
  [[nodiscard]] std::uint64_t decided() const {
    return answers_ == Answers::kNobody ? 0 : decided_;
  }
  [[nodiscard]] bool owed() const { return owed_anyway() || decided_ < awaited_; }
  /// Internal. Whether anything is owed because of await() or rejoin().
  [[nodiscard]] bool owed_after_a_crash() const;
  /// Internal. If the wait for nothing but await()'s decisions has timed out, how many those are.
  /// Such a timeout is left for the caller to report.
  [[nodiscard]] std::uint64_t overdue() const {
    return timed_out_ && !owed_anyway() ? awaited_ : 0;
  }

  /// How many decisions each replica has given out.
  [[nodiscard]] const std::vector<std::uint64_t>& given() const { return given_; }
  /// Internal. How many proposals each replica has been offered, and still has to answer.
  [[nodiscard]] const std::vector<std::uint64_t>& unanswered() const { return own_waiting_; }
  /// While decisions are owed: the cycle of the last decision, or of the offer that made one due.
  [[nodiscard]] Cycle waiting_since() const { return deadline_ - timeout_; }

  /// The cycle in which check() will report a timeout, unless a decision comes first.
  [[nodiscard]] Cycle deadline() const { return deadline_; }
  /// Call once a cycle.
  void check() {
    if (scope_.now() == deadline_) time_out();
  }
  /// Reports a timeout when the run is waiting for something other than a decision.
  void give_up(std::string_view why);
  /// Internal. Sets whole lines of advice to add to a timeout's report.
  void advise(std::string lines) { advice_ = std::move(lines); }
  /// True even if the check is waived, since the run must end all the same.
  [[nodiscard]] bool timed_out() const { return timed_out_; }

  /// How far each replica has got, in words.
  [[nodiscard]] std::string standing() const;

 private:
  [[nodiscard]] bool owed_anyway() const {
    return decided_ < due_ || (has_had_absentees_ && waiting_ > 0);
  }
  void count_decided();
  void count_after_restart(const Transfer& transfer);
  void count_while_away(const Transfer& transfer);
  void count_answer(const Transfer& transfer);
  void time_out();

  Scope scope_;
  Cycle timeout_;
  Answers answers_;
  Cycle deadline_ = kNever;
  bool timed_out_ = false;
  std::string advice_;
  std::uint64_t due_ = 0;
  std::uint64_t awaited_ = 0;
  std::uint64_t decided_ = 0;
  std::vector<std::uint64_t> given_;
  std::uint32_t excused_ = 0;   // a bit per replica
  std::uint32_t rejoined_ = 0;  // some of the excused
  std::uint32_t away_ = 0;
  /// From then on a proposal may be lost or late, so a decision is due once a replica gives it out.
  bool has_had_absentees_ = false;
  std::uint64_t least_due_ = 0;
  std::vector<std::uint64_t> own_waiting_;  // proposals that have not come back on `output`
  std::uint64_t waiting_ = 0;               // the sum of `own_waiting_`, less those that are away
};

}  // namespace ubft
