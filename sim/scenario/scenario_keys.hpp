// Internal. The rows of a scenario's tables. File names are relative to `folder`.
#pragma once

#include "sim/scenario/key_formats.hpp"
#include "sim/scenario/scenario.hpp"

namespace ubft {

void scenario_keys(Keys& keys, Scenario& scenario, const std::filesystem::path& folder);

/// [[fault]]
void fault_keys(Keys& keys, ClusterOptions& cluster);

enum class BlockUse { kLoad, kSave, kCompare };

/// One [[memory]], [[save]] or [[expect.memory]].
Keys::RowsOf<MemoryBlock> block_keys(BlockUse use, int replicas,
                                     const std::filesystem::path& folder);

/// The keys that say when a fault starts and heals.
void span_keys(Keys& keys, Picoseconds& at, Picoseconds& until, Triggers& triggers,
               const ClusterOptions& cluster);

}  // namespace ubft
