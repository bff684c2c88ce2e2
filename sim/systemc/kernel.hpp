// Internal. Advances the SystemC kernel. Inside a platform's thread these functions wait; outside
// one they start the kernel themselves.
#pragma once

#include <string>

#include "models/base/time.hpp"

namespace ubft::systemc {

/// Throws InputError once elaboration is over, which happens only once in a process.
const char* module_name(const std::string& name);

void run_until(Picoseconds time);

/// Runs the delta cycles from a write to an input until the outputs can be read.
void settle();

}  // namespace ubft::systemc
