// Internal. What a vendor's simulator has, and its RTL counts on.
#pragma once

#include "sim/build/outline.hpp"
#include "sim/build/rtl.hpp"

namespace ubft {

/// Writes in `folder`, and adds to the RTL, its empty modules, an instance of `glbl`, and empty
/// headers for those of HLS that Verilator cannot run.
void add_stand_ins(Rtl& rtl, const Outline& outline, const std::filesystem::path& folder);

}  // namespace ubft
