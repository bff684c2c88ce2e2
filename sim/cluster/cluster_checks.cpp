// Connects a cluster's cores to the checkers and watches, and says whom they judge.
#include <algorithm>

#include "models/faults/plan.hpp"
#include "sim/checkers/checker.hpp"
#include "sim/checkers/consensus_checker.hpp"
#include "sim/checkers/starvation_checker.hpp"
#include "sim/cluster/cluster.hpp"
#include "sim/cluster/crash_watch.hpp"
#include "sim/cluster/healing.hpp"
#include "sim/cluster/node.hpp"
#include "sim/cluster/story.hpp"
#include "sim/cluster/timers.hpp"
#include "sim/cluster/trigger_watch.hpp"
#include "sim/kernel/lie_ledger.hpp"
#include "sim/record/digest.hpp"

namespace ubft {

std::unique_ptr<TriggerWatch> Cluster::watch_for_triggers() {
  auto watch = std::make_unique<TriggerWatch>(options_, *design_, [this] {
    next_change_ = 0;
    network_.review_reconnections();
    story_->review_faults();
  });
  return watch->has_work() ? std::move(watch) : nullptr;
}

void Cluster::add_checkers() {
  const int replicas = options_.replicas;
  const auto add_consensus_checker = [&]() -> ConsensusChecker& {
    return *consensus_checkers_.emplace_back(
        std::make_unique<ConsensusChecker>(context_, replicas, *options_.first_k));
  };
  std::vector<const Memory*> memories(static_cast<std::size_t>(plan_->nodes));
  std::ranges::generate(memories,
                        [&, node = 0]() mutable { return &network_.stack(node++).memory(); });

  const Faulty faulty = Faulty::under(options_.node_faults);
  for (int id = 0; id < replicas; ++id) {
    request_checkers_.push_back(std::make_unique<RequestChecker>(
        context_, id, network_.profile(), memories, design_->traits().queue_pairs_among(replicas)));
    if (has_bit(faulty.replicas, id)) continue;
    Feed& feed = replicas_[static_cast<std::size_t>(id)]->feed_;
    feed.subscribe(*request_checkers_.back());
    feed.subscribe(statistics_);
    if (progress_.answers() != Answers::kProposer) continue;
    ConsensusChecker& own = add_consensus_checker();
    feed.subscribe(own);
    for (int other = 0; other < replicas; ++other) {
      if (other != id) own.excuse(other, false);
    }
  }
  ConsensusChecker* of_all =
      progress_.answers() == Answers::kEveryReplica ? &add_consensus_checker() : nullptr;
  if (of_all != nullptr) subscribe(*of_all);
  subscribe(*story_);
  network_.report_errors_to([this](const QueuePairError& it) { story_->on_queue_pair_error(it); });
  subscribe(progress_);
  starvation_ = std::make_unique<StarvationChecker>(
      context_, progress_,
      StarvationChecker::Bound{*options_.starvation_timeout,
                               timers_of(design_->traits()).longest_backlog(options_),
                               [this] { return network_healed_at(options_, now()); }});
  subscribe(*starvation_);
  subscribe(*digest_);
  for (const auto& make : internal::checker_makers()) {
    own_checkers_.push_back(make());
    own_checkers_.back()->context_ = &context_;
    subscribe(*own_checkers_.back());
  }
  if (faulty.replicas == 0) return;
  // A restarted core must keep the rules of its buses and its own assertions.
  for (const auto& core : replicas_) {
    if (has_bit(faulty.liars, core->identity_)) context_.excuse(core->id_);
  }
  crashes_ = std::make_unique<CrashWatch>(context_, options_, *plan_, replicas_,
                                          CrashWatch::Checkers{progress_, of_all, *starvation_},
                                          timers_of(design_->traits()).longest_lag(options_));
  for (int id = 0; id < replicas; ++id) {
    if (has_bit(faulty.replicas, id)) excuse(id, has_bit(crashes_->liars(), id));
  }
}

void Cluster::subscribe(Observer& observer) {
  if (const std::optional<Window> window = observer.needs_every_cycle()) keep_awake(*window);
  story_->add_listener(observer);
  for (const auto& replica : replicas_) {
    if (replica->id_ != replica->identity_ && !observer.watches_copies()) continue;
    replica->feed_.subscribe(observer);
    observer.on_ports(replica->id_, replica->pins_);
  }
  if (!observer.watches_network()) return;
  if (network_observers_.empty()) {
    network_.subscribe([this](const RdmaEvent& event) {
      for (Observer* each : network_observers_) each->on_rdma(event);
    });
  }
  network_observers_.push_back(&observer);
}

void Cluster::excuse(int replica, bool lies) {
  context_.excuse(replica);
  for (const auto& checker : consensus_checkers_) checker->excuse(replica, lies);
  progress_.excuse(replica);
  story_->excuse(now(), replica);
}

void Cluster::on_left_behind(const Node& core) {
  if (is_correct(core.identity_)) {
    core.scope_.fail("progress.left_behind",
                     "it says that its peers no longer retain what it lacks, and has stopped");
    excuse(core.id_, false);
  } else if (crashes_) {
    crashes_->on_left_behind(core);
  }
}

bool Cluster::recovers_from_a_crash() const { return crashes_ && crashes_->keeps_the_run_going(); }

std::vector<std::string> Cluster::warnings_of_restarts() const {
  return crashes_ ? crashes_->warnings() : std::vector<std::string>();
}

std::vector<RunEvent> Cluster::events() const { return story_->events(now()); }

std::uint64_t Cluster::events_left_out() const { return story_->events_left_out(); }

std::uint64_t Cluster::lies_arrived(std::size_t fault) const {
  return ledger_->arrived(options_.node_faults.at(fault));
}

void Cluster::judge_leftovers(Cycle patience, bool is_cut_off) {
  // Once the cluster has hung nothing more will arrive, so a short patience is enough.
  if (progress_.timed_out()) patience = clock_.cycles_in(kMicrosecond);
  // After any other failure, what is left over is only its consequence.
  if (context_.failed() && !progress_.timed_out()) return;
  using enum ConsensusChecker::Ending;
  const auto ending = done() ? kDone : is_cut_off ? kCutOff : kSettled;
  for (const auto& checker : consensus_checkers_) checker->finish(ending);
  if (crashes_) crashes_->finish(is_cut_off);
  for (Node* core : running_) {
    core->require_whole_words(patience);
    if (core->id_ != core->identity_) continue;  // a copy may only just have started
    if (patience > 0) core->host_.require_started();
    request_checkers_[static_cast<std::size_t>(core->id_)]->check_leftovers(
        patience, core->waiting_on_pins());
  }
  if (context_.failed()) return;
  for (const auto& checker : own_checkers_) checker->at_end();
}

}  // namespace ubft
