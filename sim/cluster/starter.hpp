#pragma once

#include "models/base/context.hpp"
#include "sim/core/design.hpp"

namespace ubft {

/// Internal. Plays the host after reset: takes a core through its start-up steps, one at a time.
class Starter {
 public:
  Starter(const CorePins& pins, Scope scope, Cycle timeout);

  [[nodiscard]] bool done() const { return done_; }

  /// Call these only until it is done.
  void drive();
  void sample();

 private:
  void fail(std::string_view what);

  bool done_;
  bool leaving_reset_ = true;
  std::vector<StartStep> steps_;
  std::size_t next_ = 0;
  std::optional<AxiLiteMaster> control_;
  std::optional<std::uint32_t> last_read_;
  Scope scope_;
  Cycle deadline_;
};

}  // namespace ubft
