// Internal. What cannot be judged on a core that lacks a stream or a signal.
#pragma once

#include "sim/checkers/progress_checker.hpp"
#include "sim/cluster/options.hpp"

namespace ubft {

/// `options` must already include the core's waivers.
Answers answers_of(const CoreTraits& core, const ClusterOptions& options);

void skip_checks(Context& context, const CoreTraits& core, const CorePins& pins, Answers answers);

}  // namespace ubft
