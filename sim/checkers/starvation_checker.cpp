#include "sim/checkers/starvation_checker.hpp"

#include <algorithm>
#include <numeric>

namespace ubft {
namespace {

constexpr std::size_t kTurnsAsLeader = 2;  // that each replica gets to decide one proposal
constexpr std::uint64_t kHighestView = UINT32_MAX;

}  // namespace

StarvationChecker::StarvationChecker(Context& context, const ProgressChecker& progress, Bound bound)
    : context_(&context),
      progress_(&progress),
      bound_(std::move(bound)),
      waits_(progress.given().size()),
      taken_(waits_.size()) {}

void StarvationChecker::on_transfer(const Transfer& transfer) {
  const auto replica = static_cast<std::size_t>(transfer.replica);
  if (transfer.port == Port::kInput) return void(++taken_[replica]);
  if (transfer.ends_round()) {
    taken_[replica] -= taken_[replica] > 0 ? 1 : 0;
    waits_[replica] = {};
  }
  if (!context_->is_excused(transfer.replica))
    view_ = std::max(view_, std::min(transfer.view, kHighestView));

  const Cycle healed_at = bound_.healed_at();
  for (std::size_t origin = 0; origin < waits_.size(); ++origin) {
    if (waits_[origin].began < healed_at) waits_[origin] = {};
    if (progress_->unanswered()[origin] > 0 && transfer.cycle >= healed_at)
      follow(origin, transfer.cycle);
  }
}

void StarvationChecker::follow(std::size_t origin, Cycle now) {
  Wait& wait = waits_[origin];
  if (wait.stage == Stage::kStarved) return;
  if (wait.stage == Stage::kNone) wait.began = now;
  const bool has_new_leader = view_ > wait.view && wait.views < kTurnsAsLeader * waits_.size();
  if (wait.stage == Stage::kNone || has_new_leader) {
    wait = {.stage = Stage::kLag,
            .began = wait.began,
            .views = wait.views + 1,
            .view = view_,
            .mark = furthest_position()};
  }
  // A replica that lags cannot yet tell that the proposal is being passed over.
  if (wait.stage == Stage::kLag &&
      std::min(progress_->decided(), position_of(origin)) >= wait.mark) {
    wait.stage = Stage::kTimeout;
    wait.timed_from = now;
  }
  // A slow kvstore may take any time over what is ahead, so that is counted and not timed.
  if (wait.stage == Stage::kTimeout &&
      (now - wait.timed_from) / (wait.view + 1) >= bound_.timeout) {
    wait.stage = Stage::kBacklog;
    wait.mark = furthest_position() + std::reduce(taken_.begin(), taken_.end()) +
                (wait.view + 1) * bound_.backlog;
  }
  if (wait.stage != Stage::kBacklog || position_of(origin) <= wait.mark) return;
  wait.stage = Stage::kStarved;
  Scope(*context_, name_of(Port::kOutput), static_cast<int>(origin), Scope::kEvenIfFaulty)
      .fail("progress.starvation",
            "its oldest proposal has waited for {} cycles while others were decided; the view is "
            "{}, and `starvation_timeout` is {} cycles",
            now - wait.began, view_, bound_.timeout);
}

/// Where each replica gives out only its own decisions, all share one count.
std::uint64_t StarvationChecker::position_of(std::size_t origin) const {
  return progress_->answers() == Answers::kEveryReplica ? progress_->given()[origin]
                                                        : progress_->decided();
}

std::uint64_t StarvationChecker::furthest_position() const {
  return std::max(progress_->decided(), std::ranges::max(progress_->given()));
}

}  // namespace ubft
