// Internal. What follows from the moves with which a test has steered its cluster.
#pragma once

#include "models/faults/plan.hpp"
#include "sim/cluster/options.hpp"

namespace ubft {

/// The nodes that moves have taken out of the cluster, a bit for each.
struct Absent {
  std::uint32_t crashed = 0;
  std::uint32_t away = 0;  // paused or cut off, and not crashed
  Cycle since = 0;         // the cycle of the last move

  static Absent at(Cycle now, std::span<const Move> moves);
};

/// The nodes that the faults make faulty, and those that a move crashes.
Faulty faulty_in(const ClusterOptions& options);

/// Adds a move to `options`. Throws InputError if the move cannot follow the others.
void add_move(ClusterOptions& options, const Move& move);

}  // namespace ubft
