// Internal. `.f` lists: see docs/building.md.
#pragma once

#include "sim/build/rtl.hpp"

namespace ubft {

/// Adds what a list names. Verilator's own -F would not tell us which files those are. Throws
/// InputError, with file, line and cause.
void read_file_list(const std::filesystem::path& list, Rtl& rtl);

}  // namespace ubft
