#pragma once

#include "sim/fuzz/search_space.hpp"
#include "sim/regress/plan.hpp"

namespace ubft {

/// Internal. Generates the scenario for one seed: a cluster, its load, stalls, timing and faults.
/// A correct core passes it. SearchSpace explains the other arguments.
Scenario generate_scenario(std::uint64_t seed, const CoreTraits& core,
                           const std::optional<Scenario>& base = {},
                           const std::optional<Profile>& profile = {});

/// Internal. A plan with the scenarios of the seeds `first` to `last`, which it can save in
/// `folder`.
Plan fuzz_plan(std::uint64_t first, std::uint64_t last, const SearchSpace& space,
               const std::filesystem::path& folder);

}  // namespace ubft
