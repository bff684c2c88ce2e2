// Internal. Validates a cluster's options against one core, and fills in their defaults.
#pragma once

#include "sim/cluster/options.hpp"

namespace ubft {

/// Visits the faults of the network, and then those of nodes.
void for_each_fault(auto& options, auto visit) {
  for (auto& fault : options.faults) visit(fault);
  for (auto& fault : options.node_faults) visit(fault);
}

/// What the core lacks for these options, if anything.
std::optional<std::string> unsupported(const ClusterOptions& options, const CoreTraits& core);

/// An error message if the options have too many copies, no correct replica, or more faulty nodes
/// than the protocol tolerates without `more_than_f`.
std::optional<std::string> too_many_faults(const ClusterOptions& options);

/// A line for each timer that is set short enough to explain a hang. `options` must have its
/// defaults filled in.
std::string timers_below_their_defaults(const ClusterOptions& options, const CoreTraits& core);

/// The core's settings in `options` must have their defaults filled in.
Cycle default_progress_timeout(const ClusterOptions& options, const CoreTraits& core);

/// With `first_k`, the timeouts and the host's settings and arguments filled in. Throws
/// InputError for an argument that the core lacks.
ClusterOptions with_defaults(ClusterOptions options, const CoreTraits& core);

}  // namespace ubft
