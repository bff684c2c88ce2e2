#pragma once

#include <vector>

#include "sim/bus/stalls.hpp"

namespace ubft {

/// Legal but awkward ways for an AXI4 slave to behave. A master that follows the AXI rules works
/// under all of them.
struct AxiHabits {
  /// AWREADY stays low until WVALID has been seen for that burst.
  bool aw_waits_for_w = false;
  /// Each burst waits a random time on top of the latency. R beats and B responses with different
  /// IDs then overtake each other, while those with the same ID keep their order.
  bool reorder = false;
  /// Each beat reads memory when it is offered on R.
  bool late_reads = false;
  /// A burst's bytes reach memory when its response is offered on B.
  bool writes_at_b = false;

  bool operator==(const AxiHabits&) const = default;
};

struct AxiMemoryOptions {
  Cycle latency = 32;            // from AR to the first R, and from the last W to B
  double error_probability = 0;  // that a burst gets SLVERR
  std::size_t outstanding = 64;  // bursts, in each direction
  std::vector<StallRule> stalls;
  AxiHabits habits;
};

}  // namespace ubft
