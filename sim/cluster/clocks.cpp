#include "sim/cluster/clocks.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ubft {
namespace {

constexpr std::uint64_t kMillion = 1'000'000;

}  // namespace

Clocks::Clocks(Clock first, Cycle from, const std::vector<double>& ratios)
    : first_(first), from_(from), next_cycle_(from) {
  for (std::size_t index = 0; index < ratios.size(); ++index) {
    const auto millionths = static_cast<std::uint64_t>(std::llround(ratios[index] * kMillion));
    if (millionths == kMillion) continue;
    plan_next_edge(own_pace_.emplace_back(OwnPace{2U << index, millionths}));
    with_first_ &= ~own_pace_.back().bit;
    cycles_per_round_ = std::lcm(cycles_per_round_, kMillion / std::gcd(millionths, kMillion));
  }
}

/// Each edge's time is computed from the clock's start, so that rounding errors do not add up.
void Clocks::plan_next_edge(OwnPace& clock) const {
  const __uint128_t halves = __uint128_t{clock.edges + 1} * first_.period * kMillion;
  const auto since = static_cast<Picoseconds>(halves / (__uint128_t{2} * clock.millionths));
  clock.next =
      std::max(first_.time_of(from_) + since, std::max(clock.next, first_.time_of(from_)) + 1);
}

void Clocks::go_to(Cycle cycle) {
  levels_ = ~0U;
  for (OwnPace& clock : own_pace_) {
    // Rounding can bring one more edge before the cycle's start.
    clock.edges =
        static_cast<std::uint64_t>(__uint128_t{cycle - from_} * 2 * clock.millionths / kMillion);
    clock.next = 0;
    for (plan_next_edge(clock); clock.next <= first_.time_of(cycle); plan_next_edge(clock))
      ++clock.edges;
    if (clock.edges % 2 != 0) levels_ ^= clock.bit;
  }
}

void Clocks::find_edges(Cycle cycle) {
  if (cycle != next_cycle_) go_to(cycle);
  next_cycle_ = cycle + 1;
  const Picoseconds end = first_.time_of(cycle + 1);
  const Picoseconds fall = end - first_.period / 2;
  edges_.clear();
  for (Picoseconds time = 0; time != end; edges_.push_back({time, levels_})) {
    time = time < fall ? fall : end;
    for (const OwnPace& clock : own_pace_) time = std::min(time, clock.next);
    if (time == fall || time == end) levels_ ^= with_first_;
    for (OwnPace& clock : own_pace_) {
      if (clock.next != time) continue;
      levels_ ^= clock.bit;
      ++clock.edges;
      plan_next_edge(clock);
    }
  }
}

}  // namespace ubft
