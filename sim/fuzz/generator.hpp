#pragma once

#include "sim/regress/plan.hpp"

namespace ubft {

/// Internal. Generates the scenario for one seed: a cluster, its load, stalls, timing and faults.
/// At most f replicas are faulty, and all other faults heal. On a core that does not claim
/// `fault_tolerance`, only safety is judged.
///
/// `base` says what the core needs from its host, and which replicas take proposals. If `base` has
/// no proposals, the core works on its memory and gets only delays. The stack is `profile` if
/// given, or else the profile of `base`, or else any bundled profile.
Scenario generate_scenario(std::uint64_t seed, const CoreTraits& core,
                           const std::optional<Scenario>& base = {},
                           const std::optional<Profile>& profile = {});

/// Internal. A plan with the scenarios of the seeds `first` to `last`, which it can save in
/// `folder`.
Plan fuzz_plan(std::uint64_t first, std::uint64_t last, const CoreTraits& core,
               const std::filesystem::path& folder, const std::optional<Profile>& profile = {});

}  // namespace ubft
