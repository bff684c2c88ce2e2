#pragma once

#include <vector>

#include "models/base/time.hpp"

namespace ubft {

/// Internal.
struct ClockEdge {
  Picoseconds time = 0;
  std::uint32_t levels = 0;  // after the edge; a bit per clock, with the first clock in bit 0
};

/// Internal. When a core's clocks change. Cycles are counted by the first clock's rising edges.
class Clocks {
 public:
  /// The other clocks follow the first clock until cycle `from`, so that even a slow clock sees the
  /// reset.
  Clocks(Clock first, Cycle from, const std::vector<double>& ratios);

  /// The edges in one cycle, in order. There are at least two, and the last is the rising edge that
  /// ends the cycle.
  const std::vector<ClockEdge>& edges_in(Cycle cycle) {
    const Picoseconds end = first_.time_of(cycle + 1);
    if (own_pace_.empty() || cycle < from_) {
      edges_.front() = {end - first_.period / 2, 0};
      edges_.back() = {end, ~0U};
    } else {
      find_edges(cycle);
    }
    return edges_;
  }

  /// After how many cycles the pattern of edges repeats.
  [[nodiscard]] Cycle cycles_per_round() const { return cycles_per_round_; }

 private:
  /// A clock whose ratio is not 1.
  struct OwnPace {
    std::uint32_t bit;
    std::uint64_t millionths;  // the ratio, in millionths
    std::uint64_t edges = 0;   // so far; the clock is high after an even number
    Picoseconds next = 0;
  };

  void go_to(Cycle cycle);
  void find_edges(Cycle cycle);
  void plan_next_edge(OwnPace& clock) const;

  Clock first_;
  Cycle from_;
  Cycle next_cycle_;
  Cycle cycles_per_round_ = 1;
  std::vector<OwnPace> own_pace_;
  std::uint32_t with_first_ = ~0U;
  std::uint32_t levels_ = ~0U;
  std::vector<ClockEdge> edges_ = std::vector<ClockEdge>(2);
};

}  // namespace ubft
