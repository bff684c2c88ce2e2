// Internal. What cannot be judged on a core that lacks a stream or a signal.
#pragma once

#include "models/base/checks.hpp"
#include "sim/checkers/progress_checker.hpp"
#include "sim/cluster/options.hpp"

namespace ubft {

// In each of these, `options` must already include the core's waivers.

bool waives(const ClusterOptions& options, Check check);

Answers answers_of(const CoreTraits& core, const ClusterOptions& options);

void skip_checks(Context& context, const CoreTraits& core, const CorePins& pins,
                 const ClusterOptions& options);

}  // namespace ubft
