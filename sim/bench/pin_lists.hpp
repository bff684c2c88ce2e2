#pragma once

#include <string>
#include <vector>

#include "sim/kernel/design.hpp"

namespace ubft::bench {

struct PinList {
  std::vector<MutableBytes> pins;
  std::vector<std::string> names;  // as in ubft_core.sv
};

/// A core's pins by direction, except the clock.
struct PinLists {
  explicit PinLists(const CorePins& pins);

  PinList inputs, outputs;
};

/// Finds the pins in a list that have changed since the last call. The first call reports all pins.
class PinChanges {
 public:
  std::vector<std::size_t> find(const PinList& list);

 private:
  std::vector<std::vector<std::uint8_t>> last_;
};

}  // namespace ubft::bench
