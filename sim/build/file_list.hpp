// Internal. `.f` lists: see docs/building.md.
#pragma once

#include "sim/build/rtl.hpp"

namespace ubft {

/// Adds the files and options in a list to `rtl`. Verilator's own -F would not tell us which files
/// the list names. Throws InputError, with file, line and cause.
void read_file_list(const std::filesystem::path& list, Rtl& rtl);

}  // namespace ubft
