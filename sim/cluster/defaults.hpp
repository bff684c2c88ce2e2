// Internal. What a cluster's options come to on one core.
#pragma once

#include "sim/cluster/options.hpp"

namespace ubft {

/// What the core lacks for these options, if anything.
std::optional<std::string> unsupported(const ClusterOptions& options, const CoreTraits& core);

/// Why the options have too many copies, or more faulty nodes than they say that they mean to.
std::optional<std::string> too_many_faults(const ClusterOptions& options);

/// A line for each timer that may be why a run hangs. The options have their defaults filled in.
std::string timers_below_their_defaults(const ClusterOptions& options, const CoreTraits& core);

/// With `first_k`, `progress_timeout` and the host's settings and arguments filled in. Throws
/// InputError for an argument that the core lacks.
ClusterOptions with_defaults(ClusterOptions options, const CoreTraits& core);

}  // namespace ubft
