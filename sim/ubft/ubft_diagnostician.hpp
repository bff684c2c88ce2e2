#pragma once

#include <array>
#include <deque>

#include "sim/kernel/diagnostician.hpp"
#include "sim/ubft/slow_path_watch.hpp"

namespace ubft {

/// Internal. Follows our core's rounds from the lines that its replicas send each other.
class UbftDiagnostician : public Diagnostician {
 public:
  UbftDiagnostician(int replicas, std::uint32_t first)
      : replicas_(static_cast<unsigned>(replicas)),
        first_(first),
        next_k_(first),
        slow_path_(replicas) {}

  void on_sent(const TrackedRequest& request) override;
  void on_landed(const TrackedRequest& request) override;

  [[nodiscard]] Finding explain(const Failure& failure) const override;
  [[nodiscard]] Finding explain_hang(std::span<const std::uint64_t> given,
                                     std::uint32_t faulty) const override;
  [[nodiscard]] std::string_view milestone_of(const TrackedRequest& request) const override {
    return slow_path_.milestone_of(request);
  }
  [[nodiscard]] std::vector<Message> messages_of(
      std::uint32_t k, std::span<const TrackedRequest> requests) const override;

 private:
  static constexpr unsigned kMostReplicas = 7;

  /// In the order of a round.
  enum Step { kRequest, kRequestEcho, kLock, kLocked, kWillCertify, kWillCommit, kSteps };

  /// Batches or slots since the first, by step and then origin. The steps of a slot have origin 0.
  using Counts = std::array<std::array<std::uint32_t, kMostReplicas>, kSteps>;
  /// By sender and then receiver.
  using Links = std::array<std::array<Counts, kMostReplicas>, kMostReplicas>;

  struct Slot {
    std::uint32_t first_k;
    std::uint32_t decisions;  // none for a fence
    std::uint32_t serials;    // that it uses up; none if its batch is not its origin's next
    Payload lock;
  };

  void count(const TrackedRequest& request, Links& links) const;
  void prepare(const Payload& lock);
  [[nodiscard]] unsigned leader() const { return view_ % replicas_; }
  [[nodiscard]] bool sends(Step step, unsigned origin, unsigned from, unsigned to) const;
  [[nodiscard]] Finding explain_fast_path(std::span<const std::uint64_t> given) const;
  [[nodiscard]] Finding find_missing(Step step, unsigned origin, std::uint32_t index) const;
  [[nodiscard]] Finding explain_stuck_batch() const;
  [[nodiscard]] Finding explain_value(const Failure& failure) const;

  unsigned replicas_;
  std::uint32_t first_;
  Links sent_{};
  Links landed_{};
  std::array<std::uint64_t, kMostReplicas> unreadable_{};  // lines, by sender
  std::array<std::uint32_t, kMostReplicas> prepared_{};    // batches, by origin
  std::uint32_t slots_prepared_ = 0;
  std::uint32_t next_k_;
  std::deque<Slot> recent_slots_;
  std::uint32_t view_ = 0;  // of the latest LOCK
  SlowPathWatch slow_path_;
};

}  // namespace ubft
