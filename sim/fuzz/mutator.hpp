#pragma once

#include "sim/fuzz/search_space.hpp"

namespace ubft::fuzz {

/// Internal. A scenario like `parent`, with a few of its parts changed, added, removed or taken
/// from `donor`. A correct core passes it.
Scenario mutate(const Scenario& parent, const Scenario& donor, const SearchSpace& space,
                Random& random);

}  // namespace ubft::fuzz
