#pragma once

#include <set>
#include <string>
#include <vector>

#include "models/base/time.hpp"
#include "sim/kernel/core_state.hpp"

namespace ubft {

/// Internal. Finds out why a quiet core does not fall asleep. It takes a snapshot, and blames the
/// variables that still differ in the cycle that comes closest to repeating it.
class Wakefulness {
 public:
  explicit Wakefulness(const CoreState& core) : variables_(core.variables()) {}

  /// Call in each quiet cycle in which the core is awake, with the number of those before it.
  void study(Cycle quiet_for);

  /// Completes the sentence "Replica 0 ...".
  [[nodiscard]] std::string verdict() const;

 private:
  std::vector<CoreState::Variable> variables_;
  std::vector<std::uint8_t> snapshot_;
  std::vector<std::size_t> fewest_;  // the variables that differed in the closest cycle so far
  unsigned studies_ = 0;
  std::set<std::string> blamed_;
};

}  // namespace ubft
