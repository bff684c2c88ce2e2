#pragma once

#include "sim/regress/plan.hpp"

namespace ubft {

/// Internal. The scenario of one seed: a cluster, its load, stalls and timing, and faults of at
/// most f replicas. Every other fault heals. On a core that does not claim `fault_tolerance`, only
/// safety is judged.
///
/// `base` says what the core needs of its host, and where it takes proposals. If it proposes
/// nothing, the core works on its memory, and meets only delays. The stack is `profile`, or else
/// that of `base`, or else any bundled one.
Scenario generate_scenario(std::uint64_t seed, const CoreTraits& core,
                           const std::optional<Scenario>& base = {},
                           const std::optional<Profile>& profile = {});

/// Internal. Those of the seeds from `first` to `last`, each of which it can save in `folder`.
Plan fuzz_plan(std::uint64_t first, std::uint64_t last, const CoreTraits& core,
               const std::filesystem::path& folder, const std::optional<Profile>& profile = {});

}  // namespace ubft
