#include "sim/scenario/driver.hpp"

#include <algorithm>

#include "models/base/interrupt.hpp"

namespace ubft {
namespace {

constexpr int kStepsInStretch = 1024;
// A kernel that keeps sending never times out, and must not hold up a regression for ever.
constexpr Cycle kMostTimeouts = 100;

std::uint64_t proposals_to_offer(Cluster& cluster) {
  std::uint64_t count = 0;
  for (int id = 0; id < cluster.options().replicas; ++id)
    count += cluster.is_correct(id) ? cluster.replica(id).kvstore().proposals_left() : 0;
  return count;
}

}  // namespace

bool proposes(const Scenario& scenario) {
  return !scenario.loads.empty() || !scenario.proposals.empty();
}

Driver::Driver(Cluster& cluster, const Scenario& scenario)
    : cluster_(&cluster),
      awaits_done_(cluster.design().traits().can_be_done && !proposes(scenario)),
      max_time_(scenario.max_time),
      quiet_period_(*scenario.quiet_period),
      end_(scenario.run_for),
      is_set_time_(scenario.run_for.has_value()),
      proposals_(proposals_to_offer(cluster)),
      meter_(cluster.options().profile.clock),
      task_(std::in_place, [this](Cycle /*simulated*/) { return left(); }) {
  const Cycle timeout = *cluster.options().progress_timeout;
  if (awaits_done_ && max_time_ == kNever) max_time_ = kMostTimeouts * timeout;
  if (proposes(scenario)) cluster.keep_kernels_running();
  if (!scenario.run_for) return;
  if (!proposes(scenario)) {
    cluster.context().skip("progress.timeout", "with `run_for`, nothing has to be done");
  } else if (*scenario.run_for <= timeout) {
    cluster.context().skip("progress.timeout", "`run_for` ends within `progress_timeout`");
  }
  if (*scenario.run_for <= *cluster.options().starvation_timeout)
    cluster.context().skip("progress.starvation", "`run_for` ends within `starvation_timeout`");
}

bool Driver::advance() {
  int steps = 0;
  while (steps < kStepsInStretch && step()) ++steps;
  const ProgressChecker& progress = cluster_->progress();
  meter_.update(cluster_->now(), progress.answers() != Answers::kNobody
                                     ? std::optional(progress.decided())
                                     : std::nullopt);
  if (steps < kStepsInStretch) task_.reset();
  return steps == kStepsInStretch;
}

bool Driver::step() {
  Cluster& cluster = *cluster_;
  if (cluster.stopped() || interrupted()) return false;
  if (!is_set_time_ && cluster.recovers_from_a_crash()) {
    end_.reset();  // the crash may have come in the quiet period
  } else if (!end_ && (awaits_done_ ? cluster.done() : cluster.settled())) {
    end_ = cluster.now() + quiet_period_;
  }
  if (const Cycle limit = end_.value_or(max_time_); cluster.now() < limit) {
    awaits_done_ && !end_ ? cluster.advance_towards_done(limit) : cluster.advance(limit);
    return true;
  }
  if (!end_) {
    Scope(cluster.context())
        .fail("progress.max_time", "the run is not over; {}",
              awaits_done_ ? cluster.who_is_not_done() : cluster.progress().standing());
  }
  return false;
}

ProgressTask::Left Driver::left() const {
  using Left = ProgressTask::Left;
  if (end_) {
    const Cycle cycles = *end_ - std::min(*end_, cluster_->now());
    return is_set_time_ ? Left::of(cycles, *end_, "cycle") : Left::of(cycles, "quiet cycle");
  }
  if (awaits_done_) return {cluster_->who_is_not_done()};
  const std::uint64_t unoffered = proposals_to_offer(*cluster_);
  if (unoffered > 0) return Left::of(unoffered, proposals_, "proposal");
  return {"waiting for the last decisions"};
}

}  // namespace ubft
