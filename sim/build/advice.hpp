// Internal. Turns Verilator's errors into advice on what to do.
#pragma once

#include <string>
#include <string_view>

namespace ubft {

/// Extracts the errors from a failed Verilator's output. Known errors are replaced by advice.
std::string explain_errors(std::string_view printed);

/// Whether the name is that of an ILA, a VIO or the like, which a simulation can do without.
bool is_debug_core(std::string_view module);

/// Whether Verilator gave up on a loop that it was not allowed to unroll.
bool needs_longer_loops(std::string_view printed);

/// The most iterations of such a loop that are unrolled automatically.
inline constexpr int kLongestLoop = 4096;

}  // namespace ubft
