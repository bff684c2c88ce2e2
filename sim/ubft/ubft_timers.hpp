#pragma once

#include "sim/cluster/timers.hpp"

namespace ubft {

/// Internal. The formulas that docs/scenarios.md gives for `[core]`. Any core's description may tie
/// its pins to those settings, so every design gets them.
const Timers& ubft_timers();

}  // namespace ubft
