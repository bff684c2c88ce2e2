#include "sim/checkers/progress_checker.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ubft {

ProgressChecker::ProgressChecker(Context& context, int replicas, Cycle timeout)
    : scope_(context), timeout_(timeout), given_(static_cast<std::size_t>(replicas)) {}

void ProgressChecker::on_offer() {
  if (!owed()) deadline_ = scope_.now() + timeout_;
  ++due_;
}

void ProgressChecker::on_transfer(const Transfer& transfer) {
  // A decision that was not due is no progress, or a core could babble for ever.
  if (++given_[static_cast<std::size_t>(transfer.replica)] > due_) return;
  decided_ = std::ranges::min(given_);
  deadline_ = owed() ? transfer.cycle + timeout_ : kNever;
}

std::string ProgressChecker::standing() const {
  return fmt::format("of {} decisions due, the replicas have given out {}", due_,
                     fmt::join(given_, ", "));
}

void ProgressChecker::time_out() {
  timed_out_ = true;
  scope_.fail("progress.timeout", "no decision for {} cycles; {}", timeout_, standing());
}

}  // namespace ubft
