// Internal. Where a verilated model keeps its state. The build generates a StateLayout for each
// model, and every model includes this header, so keep its includes few.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace ubft {

struct StateLayout {
  /// A member of one of Verilator's classes, by its C++ name.
  struct Member {
    const char* name;
    std::size_t offset;
    std::size_t size;
  };

  /// The top module, or an instance that Verilator did not inline.
  struct Instance {
    const char* name;
    const void* object;
    std::span<const Member> members;
  };

  /// An entry of `timers` in the core's description.
  struct Timer {
    /// The counter, then the variables that carry its next value.
    std::vector<const char*> variables;
    /// The instance beside the counter that shows `width`, and `limit0`, `limit1` and so on.
    std::string_view probe;
    unsigned limits = 0;
  };

  std::span<std::uint8_t> bytes;
  std::vector<Instance> instances;
  std::vector<Timer> timers;
  /// Set if something outside `bytes` can change what the model does, such as "uses $random".
  std::string_view obstacle;

  /// Set only if the model acts on no pin but the rising edge of `clock`, and no output follows an
  /// input. Clearing `clock_history` then does all that an evaluation at the falling edge would.
  const std::uint8_t* clock = nullptr;
  std::uint8_t* clock_history = nullptr;
};

}  // namespace ubft
