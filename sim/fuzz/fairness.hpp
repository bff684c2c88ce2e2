#pragma once

#include "sim/fuzz/draft.hpp"

namespace ubft::fuzz {

/// Internal. Changes the draft as little as it takes for a correct core to pass it:
///
/// - At most f replicas and one memory node are faulty, and every other fault heals or only delays.
/// - No stall shuts a port for good.
/// - No correct replica can miss more than its peers retain.
/// - The core's timers allow for the load.
/// - A core that does not claim `fault_tolerance` may hang under faults.
///
/// It also sees to it that correct replicas have something to decide.
void make_fair(Draft& draft);

/// Internal. Likewise for a scenario without proposals, which gets only delays and stalls.
void make_fair_without_proposals(Draft& draft);

}  // namespace ubft::fuzz
