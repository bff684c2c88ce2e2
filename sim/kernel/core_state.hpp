#pragma once

#include <string>
#include <vector>

#include "sim/bus/pins.hpp"
#include "sim/kernel/state_layout.hpp"

class VerilatedContext;

namespace ubft {

/// Internal. All that a verilated core remembers, sorted into its timers and the rest.
class CoreState {
 public:
  /// One instance of a declared timer. The build has proved that the rest of the core can see only
  /// how the counter compares with each limit.
  struct Timer {
    std::vector<Pin> variables;  // the counter first
    std::vector<Pin> limits;
    Pin width;  // of the narrowest variable
  };

  struct Variable {
    std::string name;  // as in the RTL, with its instances
    Bytes bytes;
  };

  CoreState(StateLayout layout, VerilatedContext& context);

  /// Why equal states do not show that the core will behave alike. Empty if they do.
  [[nodiscard]] std::string_view obstacle() const { return layout_.obstacle; }
  /// See StateLayout. Null if the core must be evaluated at both edges of `clock`.
  [[nodiscard]] Wire* history_of(const Wire* clock) const {
    return clock == layout_.clock ? layout_.clock_history : nullptr;
  }

  [[nodiscard]] const std::vector<Timer>& timers() const { return timers_; }
  /// Everything except the timers.
  [[nodiscard]] const std::vector<Bytes>& rest() const { return rest_; }
  /// The part of rest() that has a name in the RTL.
  [[nodiscard]] std::vector<Variable> variables() const;

 private:
  void find_timers(VerilatedContext& context);
  [[nodiscard]] bool is_timer(const void* address) const;

  StateLayout layout_;
  std::vector<Timer> timers_;
  std::vector<Bytes> rest_;
};

}  // namespace ubft
