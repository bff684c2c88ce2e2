#pragma once

#include "sim/regress/plan.hpp"

namespace ubft {

/// Internal. The scenario of one seed: a cluster, its load, stalls and timing, and faults of at
/// most f replicas. Every other fault heals. On a core that does not claim `fault_tolerance`, only
/// safety is judged.
Scenario generate_scenario(std::uint64_t seed, const CoreTraits& core);

/// Internal. Those of the seeds from `first` to `last`, each of which it can save in `folder`.
Plan fuzz_plan(std::uint64_t first, std::uint64_t last, const CoreTraits& core,
               const std::filesystem::path& folder);

}  // namespace ubft
