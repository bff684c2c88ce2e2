#include "sim/checkers/progress_checker.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

namespace ubft {

ProgressChecker::ProgressChecker(Context& context, int replicas, Cycle timeout, Answers answers)
    : scope_(context),
      timeout_(timeout),
      answers_(answers),
      given_(static_cast<std::size_t>(replicas)),
      own_waiting_(given_.size()) {}

void ProgressChecker::on_offer(int replica) {
  if (has_bit(excused_ & ~rejoined_, replica)) return;
  ++own_waiting_[static_cast<std::size_t>(replica)];
  if (is_away(replica)) return;
  if (!owed()) deadline_ = scope_.now() + timeout_;
  ++waiting_;
  if (!has_had_absentees_ || answers_ != Answers::kEveryReplica) ++due_;
}

void ProgressChecker::excuse(int replica) {
  set_away(replica, false);
  excused_ |= 1U << replica;
  has_had_absentees_ = true;
  rejoined_ &= ~(1U << replica);
  waiting_ -= std::exchange(own_waiting_[static_cast<std::size_t>(replica)], 0);
  count_decided();
  deadline_ = owed() ? scope_.now() + timeout_ : kNever;
}

void ProgressChecker::rejoin(int replica) {
  excuse(replica);
  rejoined_ |= 1U << replica;
  given_[static_cast<std::size_t>(replica)] = 0;
}

void ProgressChecker::await(std::uint64_t decisions) {
  if (!owed() && decisions > decided_) deadline_ = scope_.now() + timeout_;
  awaited_ = std::max(awaited_, decisions);
}

void ProgressChecker::keep_decisions_due(int replica) {
  least_due_ = std::max(least_due_, given_[static_cast<std::size_t>(replica)]);
}

void ProgressChecker::set_away(int replica, bool is_away) {
  if (is_away == has_bit(away_, replica)) return;
  away_ ^= 1U << replica;
  has_had_absentees_ = true;
  const std::uint64_t own = own_waiting_[static_cast<std::size_t>(replica)];
  waiting_ = is_away ? waiting_ - own : waiting_ + own;
  count_decided();
  deadline_ = owed() ? scope_.now() + timeout_ : kNever;
}

void ProgressChecker::set_timeout(Cycle timeout) {
  if (deadline_ != kNever) deadline_ = waiting_since() + timeout;
  timeout_ = timeout;
}

bool ProgressChecker::owed_after_a_crash() const {
  for (std::size_t replica = 0; rejoined_ >> replica != 0; ++replica) {
    if (has_bit(rejoined_, replica) && own_waiting_[replica] > 0) return true;
  }
  return decided_ < awaited_;
}

void ProgressChecker::on_transfer(const Transfer& transfer) {
  if (has_bit(rejoined_, transfer.replica)) return count_after_restart(transfer);
  if (has_bit(excused_, transfer.replica)) return;
  if (is_away(transfer.replica)) return count_while_away(transfer);
  if (answers_ != Answers::kEveryReplica) return count_answer(transfer);
  const auto replica = static_cast<std::size_t>(transfer.replica);
  const bool was_owed = owed();
  const bool is_own = transfer.ends_round() && own_waiting_[replica] > 0;
  own_waiting_[replica] -= is_own ? 1 : 0;
  waiting_ -= is_own ? 1 : 0;

  // A decision that was not due is not progress, or a core could avoid the timeout by emitting
  // decisions for ever. While a correct replica's proposal waits, a decision that may be for a
  // faulty replica's proposal is not progress either.
  const bool was_due = ++given_[replica] <= due_;
  count_decided();
  if (!has_had_absentees_ && !was_due) return;
  if (!has_had_absentees_ || is_own || waiting_ == 0 || !was_owed)
    deadline_ = owed() ? transfer.cycle + timeout_ : kNever;
}

/// Catching up counts as progress only while the core has proposals to answer.
void ProgressChecker::count_after_restart(const Transfer& transfer) {
  const auto replica = static_cast<std::size_t>(transfer.replica);
  const bool catches_up = ++given_[replica] <= decided_;
  if (own_waiting_[replica] == 0 || !(catches_up || transfer.ends_round())) return;
  if (transfer.ends_round()) {
    --own_waiting_[replica];
    --waiting_;
    awaited_ = std::max(awaited_, given_[replica]);
  }
  deadline_ = owed() ? transfer.cycle + timeout_ : kNever;
}

void ProgressChecker::count_while_away(const Transfer& transfer) {
  const auto replica = static_cast<std::size_t>(transfer.replica);
  const bool answers_alone = answers_ != Answers::kEveryReplica;
  ++given_[replica];
  if ((answers_alone || transfer.ends_round()) && own_waiting_[replica] > 0)
    --own_waiting_[replica];
  decided_ += answers_alone ? 1 : 0;
  count_decided();
}

/// With Answers::kNobody, a proposal counts as answered once the core has taken it.
void ProgressChecker::count_answer(const Transfer& transfer) {
  const auto replica = static_cast<std::size_t>(transfer.replica);
  ++given_[replica];
  ++decided_;
  const bool was_due = own_waiting_[replica] > 0;
  own_waiting_[replica] -= was_due ? 1 : 0;
  waiting_ -= was_due ? 1 : 0;
  count_decided();
  if (was_due) deadline_ = owed() ? transfer.cycle + timeout_ : kNever;
}

void ProgressChecker::count_decided() {
  if (answers_ != Answers::kEveryReplica) {
    due_ = decided_ + waiting_;
    return;
  }
  std::uint64_t most = 0;
  decided_ = kNever;
  for (std::size_t replica = 0; replica < given_.size(); ++replica) {
    if (has_bit(excused_ | away_, replica)) continue;
    decided_ = std::min(decided_, given_[replica]);
    most = std::max(most, given_[replica]);
  }
  decided_ = std::min(decided_, most);
  if (has_had_absentees_) due_ = std::max(most, least_due_);
}

std::string ProgressChecker::standing() const {
  if (answers_ != Answers::kEveryReplica) {
    return fmt::format("the replicas have yet to {} {} proposals",
                       answers_ == Answers::kNobody ? "take" : "answer",
                       fmt::join(own_waiting_, ", "));
  }
  if (!has_had_absentees_) {
    return fmt::format("of {} decisions due, the replicas have given out {}", due_,
                       fmt::join(given_, ", "));
  }
  std::vector<std::string> counts;
  std::uint64_t waiting = 0;
  for (std::size_t replica = 0; replica < given_.size(); ++replica) {
    if (has_bit(rejoined_, replica)) {
      counts.push_back(fmt::format("{} (since its restart, with {} proposals waiting)",
                                   given_[replica], own_waiting_[replica]));
    } else if (has_bit(away_, replica)) {
      counts.push_back(fmt::format("{} (away)", given_[replica]));
    } else {
      counts.push_back(has_bit(excused_, replica) ? "(faulty)" : std::to_string(given_[replica]));
      waiting += own_waiting_[replica];
    }
  }
  return fmt::format(
      "with {} of the correct replicas' proposals waiting, the replicas have given out {}", waiting,
      fmt::join(counts, ", "));
}

void ProgressChecker::time_out() {
  timed_out_ = true;
  if (overdue() > 0) return;
  give_up(fmt::format("no decision for {} cycles; {}", timeout_, standing()));
}

void ProgressChecker::give_up(std::string_view why) {
  timed_out_ = true;
  scope_.fail("progress.timeout", "{}", why).advise(advice_);
}

}  // namespace ubft
