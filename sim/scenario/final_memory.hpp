// Internal. What the host does with memory once a run is over.
#pragma once

#include "sim/cluster/cluster.hpp"

namespace ubft {

/// Call before the run. Throws InputError if the block lies outside the core's memory.
void require_in_memory(Cluster& cluster, const MemoryBlock& block);

void save_memory(Cluster& cluster, const MemoryBlock& block);

/// Compares the correct replicas with the block's contents or, if it has none, with each other.
void expect_memory(Cluster& cluster, const MemoryBlock& block);

}  // namespace ubft
