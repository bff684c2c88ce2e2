#pragma once

#include <functional>
#include <vector>

#include "sim/checkers/progress_checker.hpp"

namespace ubft {

/// Internal. Notices an origin whose oldest proposal waits while others' are decided. It acts only
/// on decisions, so it needs no cycle of its own; without decisions, ProgressChecker times out.
class StarvationChecker : public Observer {
 public:
  struct Bound {
    Cycle timeout = 0;          // in view 0; view v has v + 1 times as long
    std::uint64_t backlog = 0;  // decisions that may still come first after the timeout
    /// When the faults that have started so far stop holding the network up.
    std::function<Cycle()> healed_at = [] { return Cycle{0}; };
  };

  /// `progress` must see each transfer before this checker does.
  StarvationChecker(Context& context, const ProgressChecker& progress, Bound bound);

  [[nodiscard]] bool watches(Port port) const override { return port <= Port::kRemoteUpdate; }
  void on_transfer(const Transfer& transfer) override;

 private:
  /// What a proposal is allowed, in this order.
  enum class Stage { kNone, kLag, kTimeout, kBacklog, kStarved };

  struct Wait {
    Stage stage = Stage::kNone;
    Cycle began = 0;
    std::size_t views = 0;  // that have had their chance
    std::uint64_t view = 0;
    Cycle timed_from = 0;
    std::uint64_t mark = 0;  // the position that ends kLag or kBacklog
  };

  void follow(std::size_t origin, Cycle now);
  [[nodiscard]] std::uint64_t position_of(std::size_t origin) const;
  [[nodiscard]] std::uint64_t furthest_position() const;

  Context* context_;
  const ProgressChecker* progress_;
  Bound bound_;
  std::vector<Wait> waits_;
  std::vector<std::uint64_t> taken_;  // and not yet answered
  std::uint64_t view_ = 0;            // the highest at a correct replica
};

}  // namespace ubft
