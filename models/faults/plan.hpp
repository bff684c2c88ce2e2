// Internal. Translates node faults into their effects on the network, the clocks and the checkers.
#pragma once

#include <bit>
#include <span>

#include "models/faults/link_fault.hpp"
#include "models/faults/node_fault.hpp"

namespace ubft {

/// The nodes that count as faulty, a bit for each. A node that is only away for a while is correct.
struct Faulty {
  std::uint32_t replicas = 0;
  std::uint32_t liars = 0;      // the faulty replicas that may propose values their kvstore did not
  std::uint32_t restarted = 0;  // those that come back as a new core
  std::uint32_t memory_nodes = 0;
  int copies = 0;  // twins and restarts

  static Faulty under(std::span<const NodeFault> faults);

  /// The f of 2f+1.
  static int tolerated_by(int replicas) { return (replicas - 1) / 2; }
  /// Whether more replicas are faulty than a cluster of `of` replicas tolerates.
  [[nodiscard]] bool too_many_replicas(int of) const {
    return std::popcount(replicas) > tolerated_by(of);
  }
  [[nodiscard]] bool too_many_memory_nodes() const { return std::popcount(memory_nodes) > 1; }
};

struct FaultPlan {
  /// A period in which a node's core is not clocked.
  struct Halt {
    int node = 0;
    Span span;
    Effect effect;
  };

  /// The core at `node` takes the place of a crashed replica.
  struct Restart {
    int replica = 0;
    int node = 0;
    Moment at = 0;
  };

  /// The core at `node` runs beside the original of its replica.
  struct Twin {
    int replica = 0;
    int node = 0;
    const NodeFault* fault = nullptr;
  };

  int replicas;
  int nodes;  // the replicas, and then the memory nodes
  std::vector<LinkFault> links;
  Rewiring rewiring;
  std::vector<Halt> halts;
  std::vector<Restart> restarts;  // by time; those that wait for an event come last
  std::vector<Twin> twins;

  FaultPlan(std::span<const NodeFault> faults, std::vector<LinkFault> other_faults,
            int replica_count, int node_count);

  /// The replica that the core at `node` is, or is a copy of.
  [[nodiscard]] int identity_of(int node) const {
    return node < nodes ? node : rewiring.copies[static_cast<std::size_t>(node - nodes)];
  }
  /// How often its replica has restarted, once the core at `node` runs. 0 for any other core.
  [[nodiscard]] std::uint32_t restarts_up_to(int node) const;
};

namespace faults {

/// Stops the restarted core at `node`, and leaves its place to the core that `crash` starts.
void crash_again(const NodeFault& crash, int node, FaultPlan& plan);

}  // namespace faults

}  // namespace ubft
