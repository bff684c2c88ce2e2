#pragma once

#include "sim/bus/pin_finder.hpp"
#include "sim/kernel/description.hpp"

namespace ubft {

/// Internal. Finds each role's pins, gives the remaining streams the role kOther, and sets the pins
/// in the description's `[pins]`. Throws an InputError with a line for each port that is missing or
/// wrong.
CorePins bind_ports(PinFinder& finder, const CoreDescription& core, const CoreSetup& setup);

/// Internal. Throws as bind_ports() would for the model of this size. The ports need no storage.
void check_ports(const PortList& ports, const CoreDescription& core, int replicas);

}  // namespace ubft
