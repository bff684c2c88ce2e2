#pragma once

#include "models/base/context.hpp"
#include "sim/kernel/core_pins.hpp"

namespace ubft {

/// Internal. Plays the host after reset: takes a core through its start-up steps, one at a time,
/// and then waits for it to say that it is done.
class Host {
 public:
  Host(HostPins pins, Scope scope, Cycle timeout);

  /// Whether start-up is over, apart from waiting for the core to be done. The kvstore may then
  /// propose.
  [[nodiscard]] bool has_started() const { return has_started_; }
  /// When the core said that it was done; kNever until it has.
  [[nodiscard]] Cycle done_at() const { return done_at_; }

  /// Call drive() and sample() only while this holds.
  [[nodiscard]] bool is_busy() const { return is_busy_; }
  void drive();
  void sample();
  void visit(BusState& state) const;

  /// For a core that has stood still since power-up: the time for its start-up counts from now.
  void start_late() { deadline_ += scope_.now(); }
  /// Leaves `ap_start` high, so that a kernel starts again whenever it is done.
  void hold_start() { pins_.ap_start = {}; }
  /// Call at the end of a run. Fails if start-up never finished, since such a run has tested
  /// nothing.
  void require_started();

 private:
  [[nodiscard]] bool has_steps() const { return next_ < pins_.start.size(); }
  void begin(const StartStep& step);
  void follow(const StartStep& step);
  void fail(std::string_view what);

  bool is_busy_;
  bool has_started_;
  bool leaving_reset_ = true;
  bool start_was_taken_ = false;
  HostPins pins_;
  std::size_t next_ = 0;
  std::optional<AxiLiteMaster> control_;
  std::optional<std::uint32_t> last_read_;
  Scope scope_;
  Cycle deadline_;
  Cycle done_at_ = kNever;
};

}  // namespace ubft
