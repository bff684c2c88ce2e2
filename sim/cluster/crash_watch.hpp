#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "models/faults/plan.hpp"
#include "sim/checkers/consensus_checker.hpp"
#include "sim/checkers/durability_checker.hpp"
#include "sim/cluster/node.hpp"

namespace ubft {

/// Internal. Follows the replicas that are faulty but never lie. It tells the checkers when one
/// crashes or restarts, and shows them a restarted core's transfers as those of its replica.
class CrashWatch final : public Observer {
 public:
  /// `consensus` is null if the replicas do not all give out one order.
  struct Checkers {
    ProgressChecker& progress;
    ConsensusChecker* consensus;
    Observer& starvation;
  };

  /// `cores` has the replicas, and then their copies. `longest_lag` is that of Timers.
  CrashWatch(Context& context, const ClusterOptions& options, const FaultPlan& plan,
             std::span<const std::unique_ptr<Node>> cores, const Checkers& checkers,
             std::uint64_t longest_lag);

  /// The faulty replicas that may have any value decided, a bit for each.
  [[nodiscard]] std::uint32_t liars() const { return faulty_.replicas & ~judged_; }
  /// Whether `core` is a restarted one, as opposed to an original or a twin.
  [[nodiscard]] bool is_restart(const Node& core) const;
  /// The core that has the replica's loads now.
  [[nodiscard]] Node& latest_core_of(int replica) const {
    return *latest_[static_cast<std::size_t>(replica)];
  }

  /// Call whenever the nodes that stand still may have changed. `halted` has a bit for each.
  void follow(std::uint32_t halted);
  /// Call when the core of a faulty replica says that it is left behind.
  void on_left_behind(const Node& core);
  /// Whether the run must go on, for what a crashed core gave out or a restarted one has to do.
  [[nodiscard]] bool keeps_the_run_going() const;
  /// Call after the consensus checker has finished.
  void finish(bool is_cut_off);
  /// A sentence on each restarted core that has got away with less than the whole log.
  [[nodiscard]] std::vector<std::string> warnings() const;

  [[nodiscard]] bool watches(Port port) const override { return port <= Port::kRemoteUpdate; }
  void on_transfer(const Transfer& transfer) override;

 private:
  [[nodiscard]] Node& core_at(int node) const;
  [[nodiscard]] bool is_to_come(const Moment& moment) const;
  /// Whether the peers are sure to retain every decision from the first.
  [[nodiscard]] bool log_is_whole() const;
  void on_halt(int replica);
  /// From now on the core owes no answers.
  void release(const Node& core);
  void restart(int replica, Node& core);

  Context* context_;
  Clock clock_;
  const FaultPlan* plan_;
  std::span<const std::unique_ptr<Node>> cores_;
  Checkers checkers_;
  std::uint64_t longest_lag_;
  Faulty faulty_;
  DurabilityChecker durability_;
  std::vector<Node*> latest_;
  std::uint32_t judged_ = 0;     // a bit for each replica whose decisions must last
  std::uint32_t rejoining_ = 0;  // and for each that must serve its kvstore after a restart
  bool awaits_decisions_ = false;
  std::uint32_t halted_ = 0;     // a bit per node
  std::uint32_t restarted_ = 0;  // likewise
  std::uint32_t serving_ = 0;    // likewise: the restarted cores that owe answers now
};

}  // namespace ubft
