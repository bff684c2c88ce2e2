// Internal. Stand-ins for what a vendor's simulator provides and the vendor's RTL relies on.
#pragma once

#include "sim/build/outline.hpp"
#include "sim/build/rtl.hpp"

namespace ubft {

/// Writes the stand-ins in `folder` and adds them to `rtl`: the empty modules, an instance of
/// `glbl`, and empty replacements for the HLS headers that Verilator cannot run.
void add_stand_ins(Rtl& rtl, const Outline& outline, const std::filesystem::path& folder);

}  // namespace ubft
