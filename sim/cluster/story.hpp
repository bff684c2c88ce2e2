#pragma once

#include <vector>

#include "models/roce/events.hpp"
#include "sim/checkers/progress_checker.hpp"
#include "sim/checkers/run_event.hpp"
#include "sim/cluster/options.hpp"

namespace ubft {

/// Internal. Gathers the events of a run, and tells its listeners of each as it happens.
class Story final : public Observer {
 public:
  /// A fault can make the path change for as long as the run lasts.
  static constexpr std::uint64_t kMostOfAKind = 64;

  Story(const ClusterOptions& options, const CoreDesign& design, const Context& context,
        const ProgressChecker& progress);

  void add_listener(Observer& listener) { listeners_.push_back(&listener); }
  void drop_listeners() { listeners_.clear(); }

  /// Call before anything else happens in a cycle. It tells of the faults that have started or
  /// healed by then, in skipped cycles too.
  void begin_cycle(Cycle now) {
    if (!progress_->owed()) waiting_since_ = now;
    if (now >= next_fault_at_) [[unlikely]]
      tell_faults(now);
  }
  /// Call when a trigger may have set the start or end of a fault.
  void review_faults() { next_fault_at_ = 0; }

  /// Call in every cycle with the status outputs of each correct replica that runs.
  void on_status(Cycle now, int replica, std::uint64_t view, bool is_slow) {
    if (is_slow != has_bit(slow_, replica)) [[unlikely]]
      change_path(now, replica);
    if (view > view_) [[unlikely]]
      change_view(now, replica, view);
  }
  /// The replica is faulty from now on.
  void excuse(Cycle now, int replica) {
    if (has_bit(slow_, replica)) change_path(now, replica);
  }
  void on_queue_pair_error(const QueuePairError& error);
  void tell(const RunEvent& event);

  [[nodiscard]] bool watches(Port port) const override { return is_decision(port); }
  void on_transfer(const Transfer& transfer) override;

  /// The first kMostOfAKind events of each kind, with the longest wait, in the order of cycles.
  [[nodiscard]] std::vector<RunEvent> events(Cycle now) const;
  [[nodiscard]] std::uint64_t events_left_out() const;
  [[nodiscard]] const EventCounts& counts() const { return counts_; }

 private:
  void tell_faults(Cycle now);
  void change_path(Cycle now, int replica);
  void change_view(Cycle now, int replica, std::uint64_t view);
  /// Counts the present wait as if it ended `now`.
  [[nodiscard]] Window longest_wait_by(Cycle now) const;

  const ClusterOptions* options_;
  const CoreDesign* design_;
  const Context* context_;
  const ProgressChecker* progress_;
  Clock clock_;
  std::vector<Observer*> listeners_;
  std::vector<RunEvent> kept_;
  EventCounts counts_{};
  Cycle faults_told_before_ = 0;
  Cycle next_fault_at_ = 0;
  std::uint32_t slow_ = 0;  // a bit for each replica that is on the slow path
  std::uint64_t view_ = 0;
  Cycle waiting_since_ = 0;
  Window longest_wait_{0, 0};
};

}  // namespace ubft
