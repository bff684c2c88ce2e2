#pragma once

#include "models/base/context.hpp"

namespace ubft {

/// Internal. The rules that every valid and ready pair obeys, and whether a word is waiting.
class Handshake {
 public:
  Handshake(Check low_after_reset, Check valid_stable)
      : low_after_reset_(low_after_reset), valid_stable_(valid_stable) {}

  /// Whether a word was offered and not taken in the last cycle sampled.
  [[nodiscard]] bool stalled() const { return state_ == State::kStalled; }

  /// Call once a cycle, from the first after reset. True if there is a word to look at.
  bool sample(const Scope& scope, bool valid, bool ready) {
    if (!valid && state_ == State::kIdle) [[likely]] {
      return false;
    }
    if (valid && state_ == State::kReset) {
      scope.fail(low_after_reset_, "valid is high in the first cycle after reset");
    }
    if (!valid && stalled()) scope.fail(valid_stable_, "valid fell before the word was taken");
    state_ = valid && !ready ? State::kStalled : State::kIdle;
    return valid;
  }

 private:
  enum class State : std::uint8_t { kIdle, kStalled, kReset };

  State state_ = State::kReset;
  Check low_after_reset_;
  Check valid_stable_;
};

}  // namespace ubft
