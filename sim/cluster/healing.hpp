#pragma once

#include "sim/cluster/options.hpp"

namespace ubft {

/// Internal. When the faults and stalls that have started by `now` stop holding correct replicas
/// up. kNever while the network loses packets with no end in sight. Lies never count, since a
/// protocol must make progress in spite of them.
Cycle network_healed_at(const ClusterOptions& options, Cycle now);

}  // namespace ubft
