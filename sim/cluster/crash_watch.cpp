#include "sim/cluster/crash_watch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "sim/cluster/skipped_checks.hpp"

namespace ubft {

CrashWatch::CrashWatch(Context& context, const ClusterOptions& options, const FaultPlan& plan,
                       std::span<const std::unique_ptr<Node>> cores, const Checkers& checkers,
                       std::uint64_t longest_lag)
    : context_(&context),
      clock_(options.profile.clock),
      plan_(&plan),
      cores_(cores),
      checkers_(checkers),
      longest_lag_(longest_lag),
      faulty_(Faulty::under(options.node_faults)),
      durability_(context, options.replicas, *options.first_k) {
  for (int replica = 0; replica < options.replicas; ++replica) latest_.push_back(&core_at(replica));
  judged_ = faulty_.replicas & ~faulty_.liars;
  if (checkers.consensus == nullptr || !Scope(context).judges("consensus.durable")) {
    judged_ &= ~faulty_.restarted;
    return;
  }
  if (judged_ == 0) return;
  checkers.consensus->on_agreed([this](std::uint32_t value) { durability_.on_agreed(value); });
  for (Node* core : latest_) {
    if (has_bit(judged_, core->id_)) core->feed_.subscribe(durability_);
  }
  // With too many faulty nodes, no protocol need make progress.
  if (faulty_.too_many_replicas(options.replicas) || faulty_.too_many_memory_nodes()) return;
  rejoining_ = judged_ & faulty_.restarted;
  awaits_decisions_ = !waives(options, "progress.timeout") && !waives(options, "consensus.durable");
}

Node& CrashWatch::core_at(int node) const { return **std::ranges::find(cores_, node, &Node::id_); }

bool CrashWatch::is_restart(const Node& core) const {
  return std::ranges::count(plan_->restarts, core.id_, &FaultPlan::Restart::node) > 0;
}

void CrashWatch::follow(std::uint32_t halted) {
  const std::uint32_t newly_halted = halted & ~std::exchange(halted_, halted);
  for (int replica = 0; replica < plan_->replicas; ++replica) {
    if (has_bit(judged_, replica) && has_bit(newly_halted, latest_core_of(replica).id_))
      on_halt(replica);
  }
  for (const FaultPlan::Restart& it : plan_->restarts) {
    if (!has_bit(halted | restarted_, it.node)) restart(it.replica, core_at(it.node));
  }
}

void CrashWatch::on_halt(int replica) {
  release(latest_core_of(replica));
  if (awaits_decisions_) checkers_.progress.await(durability_.reach(replica));
}

void CrashWatch::release(const Node& core) {
  if (!has_bit(serving_, core.id_)) return;
  serving_ &= ~(1U << core.id_);
  checkers_.progress.excuse(core.identity_);
}

void CrashWatch::restart(int replica, Node& core) {
  restarted_ |= 1U << core.id_;
  core.take_over(latest_core_of(replica), std::ranges::max(checkers_.progress.given()));
  latest_[static_cast<std::size_t>(replica)] = &core;
  if (!has_bit(judged_, replica)) return;
  core.feed_.subscribe(*this);
  durability_.restart(replica);
  if (!has_bit(rejoining_, replica)) return;
  serving_ |= 1U << core.id_;
  checkers_.progress.rejoin(replica);
}

void CrashWatch::on_transfer(const Transfer& transfer) {
  Transfer as_replica = transfer;
  as_replica.replica = core_at(transfer.replica).identity_;
  for (Observer* checker : std::initializer_list<Observer*>{
           checkers_.consensus, &durability_, &checkers_.progress, &checkers_.starvation}) {
    if (checker->watches(transfer.port)) checker->on_transfer(as_replica);
  }
  if (awaits_decisions_) checkers_.progress.await(durability_.reach(as_replica.replica));
}

void CrashWatch::on_left_behind(const Node& core) {
  if (!has_bit(serving_, core.id_)) return;
  const Scope scope(*context_, {}, core.identity_, Scope::kEvenIfFaulty);
  if (!core.own_values_.empty()) {
    scope.fail("progress.left_behind",
               "it has stopped, and has not answered {} proposals that it took after its restart",
               core.own_values_.size());
  } else if (log_is_whole()) {
    scope.fail("progress.left_behind",
               "it has stopped after its restart, though its peers still retain all {} decisions",
               std::ranges::max(checkers_.progress.given()));
  }
  release(core);
}

/// Decisions would be too low a count, since the log also holds what gives none. A liar can fill it
/// with anything. Each restart may add an entry, and each view may add one and repeat the others.
bool CrashWatch::log_is_whole() const {
  if (longest_lag_ == kNever || faulty_.liars != 0) return false;
  std::uint64_t entries = plan_->restarts.size() + 1;
  std::uint64_t view = 0;
  for (const auto& core : cores_) {
    entries += core->proposals_taken_;
    view = std::max(view, core->status().view);
  }
  return view < longest_lag_ / entries;
}

bool CrashWatch::is_to_come(const Moment& moment) const {
  return moment.time() != kNever && clock_.cycles_in(moment.time()) >= context_->now();
}

bool CrashWatch::keeps_the_run_going() const {
  const auto has_proposals = [&](const FaultPlan::Restart& it) {
    const Node& core = core_at(it.node);
    if (has_bit(restarted_, it.node)) return has_bit(serving_, it.node) && core.has_proposals();
    const Node& latest = latest_core_of(it.replica);
    // A crash that waits for an event may never come.
    const bool is_certain = !it.at.is_open() || has_bit(halted_, latest.id_);
    return has_bit(rejoining_, it.replica) && is_certain && is_to_come(it.at) &&
           (latest.has_proposals() || core.has_proposals());
  };
  return checkers_.progress.owed_after_a_crash() ||
         std::ranges::any_of(plan_->restarts, has_proposals);
}

void CrashWatch::finish(bool is_cut_off) {
  durability_.finish(checkers_.progress.overdue());
  for (int replica = 0; replica < plan_->replicas && !is_cut_off; ++replica) {
    // The run does not wait for a restarted core, so one of its ports may only be stalled.
    const Node& core = latest_core_of(replica);
    if (!core.offers_a_beat() && !has_bit(halted_, core.id_)) durability_.close(replica);
  }
}

std::vector<std::string> CrashWatch::warnings() const {
  std::vector<std::string> warnings;
  for (const FaultPlan::Restart& it : plan_->restarts) {
    if (!has_bit(judged_, it.replica) || !has_bit(restarted_, it.node)) continue;
    Node& core = core_at(it.node);
    const std::uint64_t decided = checkers_.progress.decided();
    if (core.status().left_behind) {
      warnings.push_back(fmt::format(
          "replica {} was left behind after its restart, and never took {} of its proposals",
          it.replica, core.kvstore().proposals_left() + (core.offered_ ? 1 : 0)));
    } else if (!has_bit(halted_, it.node) && core.kvstore().applied() < decided) {
      warnings.push_back(fmt::format(
          "replica {} had not caught up by the run's end: it gave out {} of {} decisions after its "
          "restart",
          it.replica, core.kvstore().applied(), decided));
    }
  }
  return warnings;
}

}  // namespace ubft
