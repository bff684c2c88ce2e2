#include "sim/cluster/starter.hpp"

#include <utility>

namespace ubft {

Starter::Starter(const CorePins& pins, Scope scope, Cycle timeout)
    : done_(pins.start.empty()), steps_(pins.start), scope_(std::move(scope)), deadline_(timeout) {
  if (pins.control) control_.emplace(*pins.control);
}

void Starter::drive() {
  // Valid must stay low for the first cycle after reset.
  if (std::exchange(leaving_reset_, false)) return;
  done_ = next_ == steps_.size();
  if (!done_ && (!control_ || control_->idle())) {
    const StartStep& step = steps_[next_];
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
  if (control_) control_->drive();
}

void Starter::sample() {
  if (!control_ || next_ == steps_.size()) return;
  const StartStep& step = steps_[next_];
  if (const std::optional<AxiLiteMaster::Answer> answer = control_->sample()) {
    if (!answer->okay) return fail("got an error response");
    last_read_ = answer->data;
    if (step.kind == StartStep::Kind::kWrite || (answer->data & step.mask) == step.value) {
      ++next_;
      last_read_.reset();
      return;
    }
  }
  if (scope_.now() < deadline_) return;
  fail(last_read_ ? fmt::format("still reads {:#x}, which under mask {:#x} is not {:#x}",
                                *last_read_, step.mask, step.value)
                  : "has had no answer");
}

void Starter::fail(std::string_view what) {
  const StartStep& step = steps_[next_];
  scope_.fail("start.completes", "the {} at {:#x} {}",
              step.kind == StartStep::Kind::kPoll ? "poll" : "write", step.address, what);
  ++next_;  // if the check is waived, the host goes on
}

}  // namespace ubft
