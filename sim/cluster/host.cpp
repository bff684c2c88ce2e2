#include "sim/cluster/host.hpp"

#include <utility>

namespace ubft {

Host::Host(HostPins pins, Scope scope, Cycle timeout)
    : is_busy_(!pins.start.empty() || pins.done.exists()),
      has_started_(pins.start.empty()),
      pins_(std::move(pins)),
      scope_(std::move(scope)),
      deadline_(timeout) {
  if (pins_.control) control_.emplace(*pins_.control);
}

void Host::drive() {
  // Valid must stay low for the first cycle after reset.
  if (std::exchange(leaving_reset_, false)) return;
  has_started_ = !has_steps() || pins_.start[next_].means_done;
  is_busy_ = has_steps() || (pins_.done.exists() && done_at_ == kNever);
  // A Vitis kernel starts again for as long as ap_start stays high.
  if (start_was_taken_) pins_.ap_start.set(0);
  if (has_steps() && (!control_ || control_->idle())) begin(pins_.start[next_]);
  if (control_) control_->drive();
}

void Host::begin(const StartStep& step) {
  switch (step.kind) {
    case StartStep::Kind::kWrite:
      control_->write(step.address, static_cast<std::uint32_t>(step.value));
      break;
    case StartStep::Kind::kPoll:
      control_->read(step.address);
      break;
    case StartStep::Kind::kSetPin:
      step.pin.set(step.value);
      ++next_;
  }
}

void Host::sample() {
  if (control_ && has_steps()) follow(pins_.start[next_]);
  if (pins_.done.get() != 0) done_at_ = std::min(done_at_, scope_.now());
  start_was_taken_ |=
      pins_.ap_start.get() != 0 && (pins_.ap_ready.get() != 0 || done_at_ != kNever);
}

void Host::follow(const StartStep& step) {
  if (const std::optional<AxiLiteMaster::Answer> answer = control_->sample()) {
    if (answer->response != AxiResponse::kOkay) return fail("got an error response");
    last_read_ = static_cast<std::uint32_t>(answer->data);
    if (step.kind == StartStep::Kind::kWrite || (answer->data & step.mask) == step.value) {
      if (step.means_done) done_at_ = std::min(done_at_, scope_.now());
      ++next_;
      last_read_.reset();
      return;
    }
  }
  // A poll for "done" has no deadline here once it gets answers. The run limits how long a kernel
  // works.
  if (scope_.now() < deadline_ || (step.means_done && last_read_)) return;
  fail(last_read_ ? fmt::format("still reads {:#x}, which under mask {:#x} is not {:#x}",
                                *last_read_, step.mask, step.value)
                  : "has had no answer");
}

void Host::visit(BusState& state) const {
  state.add(is_busy_, has_started_, leaving_reset_, start_was_taken_, next_, done_at_,
            last_read_.has_value(), last_read_.value_or(0));
  if (control_) control_->visit(state);
  if (has_steps()) state.add_change(deadline_);
}

void Host::require_started() {
  if (!has_steps() || pins_.start[next_].kind == StartStep::Kind::kSetPin) return;
  if (!pins_.start[next_].means_done || !last_read_) fail("has not ended when the run does");
}

void Host::fail(std::string_view what) {
  const StartStep& step = pins_.start[next_];
  scope_.fail("start.completes", "the {} at {:#x} {}",
              step.kind == StartStep::Kind::kPoll ? "poll" : "write", step.address, what);
  ++next_;  // if the check is waived, the host goes on
}

}  // namespace ubft
