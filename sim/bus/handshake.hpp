#pragma once

#include "models/base/context.hpp"
#include "sim/bus/pins.hpp"

namespace ubft {

/// Internal. The rules that every valid and ready pair obeys, and whether a word is waiting.
class Handshake {
 public:
  Handshake(Check low_after_reset, Check valid_stable)
      : low_after_reset_(low_after_reset), valid_stable_(valid_stable) {}

  /// Whether a word was offered and not taken in the last cycle sampled.
  [[nodiscard]] bool stalled() const { return state_ == State::kStalled; }

  /// Whether a new word may be offered.
  [[nodiscard]] bool free() const { return state_ == State::kIdle; }

  /// Call once a cycle, from the first after reset. True if there is a word to look at.
  bool sample(const Scope& scope, const Wire& valid_pin, const Wire& ready_pin) {
    const bool valid = valid_pin != 0;
    if (!valid && free()) return false;
    if (valid ? state_ == State::kReset : stalled()) report(scope);
    state_ = valid && ready_pin == 0 ? State::kStalled : State::kIdle;
    return valid;
  }

 private:
  enum class State : std::uint8_t { kIdle, kStalled, kReset };

  [[gnu::cold, gnu::noinline]] void report(const Scope& scope) const {
    if (stalled()) {
      scope.fail(valid_stable_, "valid fell before the word was taken").field("valid", 1, 0);
    } else {
      scope.fail(low_after_reset_, "valid is high in the first cycle after reset")
          .field("valid", 0, 1);
    }
  }

  State state_ = State::kReset;
  Check low_after_reset_;
  Check valid_stable_;
};

}  // namespace ubft
