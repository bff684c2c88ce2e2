#pragma once

#include <cstdlib>

#include "sim/testbench/clocked_model.hpp"

namespace ubft {

/// Internal. The inputs of each evaluation of a design. A second copy of the design can replay them
/// with waves, so a test that passes does not pay for tracing.
class InputHistory {
 public:
  static constexpr std::size_t kMostBytes = 256 << 20;

  enum class Step : std::uint8_t {
    kSettle,
    kEdges,
    kEdgesAlone  // no input has changed since the step before
  };

  explicit InputHistory(const PortList& ports);

  /// Call just before the evaluation.
  void note(Step step);
  /// False once the history has outgrown kMostBytes.
  [[nodiscard]] bool is_whole() const { return bytes_ != nullptr; }
  void replay(ClockedModel& copy) const;

 private:
  std::vector<MutableBytes> inputs_;
  std::size_t longest_step_ = 1;
  // Takes memory only as it is written.
  std::unique_ptr<std::uint8_t[], void (*)(void*)> bytes_{nullptr, std::free};
  std::size_t size_ = 0;
};

}  // namespace ubft
