// Internal. What the faults of nodes come to for the network, the clocks and the checkers.
#pragma once

#include <bit>
#include <span>

#include "models/faults/link_fault.hpp"
#include "models/faults/node_fault.hpp"

namespace ubft {

/// Who counts as faulty, with a bit for each. One that only stays away for a while does not.
struct Faulty {
  std::uint32_t replicas = 0;
  std::uint32_t liars = 0;  // those of the replicas that may propose what their kvstore did not
  std::uint32_t memory_nodes = 0;
  int copies = 0;  // twins and restarts

  static Faulty under(std::span<const NodeFault> faults);

  /// The f of 2f+1.
  static int tolerated_by(int replicas) { return (replicas - 1) / 2; }
  /// Whether they are more than the protocol tolerates.
  [[nodiscard]] bool too_many_replicas(int of) const {
    return std::popcount(replicas) > tolerated_by(of);
  }
  [[nodiscard]] bool too_many_memory_nodes() const { return std::popcount(memory_nodes) > 1; }
};

struct FaultPlan {
  /// A time in which a node's core stands still.
  struct Halt {
    int node = 0;
    Picoseconds at = 0;
    Picoseconds until = kNever;
    Effect effect;
  };

  int replicas;
  int nodes;  // the replicas, and then the memory nodes
  std::vector<LinkFault> links;
  Rewiring rewiring;
  std::vector<Halt> halts;

  FaultPlan(std::span<const NodeFault> faults, std::vector<LinkFault> other_faults,
            int replica_count, int node_count);
};

}  // namespace ubft
