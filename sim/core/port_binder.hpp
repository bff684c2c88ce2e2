#pragma once

#include "sim/core/description.hpp"
#include "sim/core/model.hpp"

namespace ubft {

/// Internal. Finds each role's pins among a model's ports, holds the description's `[pins]`, and
/// ties every other input to 0. Throws an InputError that names a port that is missing or wrong.
CorePins bind_ports(Model& model, const CoreDescription& core, const CoreSetup& setup);

}  // namespace ubft
