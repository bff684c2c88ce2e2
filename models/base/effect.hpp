#pragma once

#include <memory>

namespace ubft {

/// Internal. Records whether a fault, a stall or a load has had any effect. Copies of an Effect
/// share one flag.
class Effect {
 public:
  /// Until this is called, nothing is recorded.
  void watch() { seen_ = std::make_shared<bool>(false); }

  void note() const {
    if (seen_) *seen_ = true;
  }
  [[nodiscard]] bool was_seen() const { return seen_ && *seen_; }

 private:
  std::shared_ptr<bool> seen_;
};

}  // namespace ubft
