// Internal. Draws what a Byzantine replica says, from the design's table of messages and fields.
// When it says so is up to the caller.
#pragma once

#include "models/base/random.hpp"
#include "sim/kernel/design.hpp"

namespace ubft::fuzz {

/// Completes `bare`, which has a lie's kind, replica, times and delay. The first fault returned is
/// that lie. A second one silences the core, so that the adversary alone speaks for the replica.
std::vector<NodeFault> draw_lie(NodeFault bare, const CoreTraits& core, int replicas,
                                Random& random);

/// Draws one detail of a lie anew, or adds or removes an edit.
void mutate_lie(NodeFault& lie, const CoreTraits& core, int replicas, Random& random);

}  // namespace ubft::fuzz
