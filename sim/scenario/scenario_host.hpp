// Internal. A scenario's tables for the host: what it loads into memory, saves and compares.
#pragma once

#include "models/base/toml_table.hpp"
#include "sim/scenario/scenario.hpp"

namespace ubft {

/// Reads `[[memory]]`, `[[save]]` and `[[expect.memory]]`. Their files are named from `folder`.
void read_memory_blocks(const TomlTable& file, const std::filesystem::path& folder,
                        Scenario& scenario);

/// Every other file that a scenario reads, and every one that it writes.
std::vector<std::filesystem::path> files_read_by(const Scenario& scenario);
std::vector<std::filesystem::path> files_saved_by(const Scenario& scenario);

}  // namespace ubft
