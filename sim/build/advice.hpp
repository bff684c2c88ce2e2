// Internal. Verilator's errors, in words that say what to do.
#pragma once

#include <string>
#include <string_view>

namespace ubft {

/// The errors among what a failed Verilator printed. One that we know is replaced by advice.
std::string explain_errors(std::string_view printed);

/// Whether the name is that of an ILA, a VIO or the like, which a simulation can do without.
bool is_debug_core(std::string_view module);

/// Whether Verilator gave up on a loop that it was not allowed to unroll.
bool needs_longer_loops(std::string_view printed);

/// The most turns of such a loop that are unrolled unasked.
inline constexpr int kLongestLoop = 4096;

}  // namespace ubft
