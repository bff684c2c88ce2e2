// Internal. The files that a scenario names.
#pragma once

#include <set>

#include "sim/scenario/scenario.hpp"

namespace ubft {

/// A block's file for each replica that it applies to.
std::set<std::filesystem::path> files_of(const MemoryBlock& block, int replicas);

/// Every other file that a scenario reads, and every one that it writes.
std::vector<std::filesystem::path> files_read_by(const Scenario& scenario);
std::vector<std::filesystem::path> files_saved_by(const Scenario& scenario);

}  // namespace ubft
