// Included ahead of Verilator's runtime and generated code, so that a failed assertion is reported
// to the framework instead of calling abort(), and so that data files load from any directory.
#pragma once

#include <cstdint>
#include <string>

#define VL_USER_STOP_MAYBE
#define VL_USER_FINISH
#define VL_USER_FATAL
#define VL_PRINTF ::ubft::rtl_printf

// Verilator declares the other hooks itself.
void vl_stop_maybe(const char* filename, int linenum, const char* hier, bool maybe);

namespace ubft {

[[gnu::format(printf, 1, 2)]] void rtl_printf(const char* format, ...);

/// `$time`. A core that reads it cannot sleep.
std::uint64_t rtl_time();

/// Throws InputError if there is no such file, where Verilator would warn and load zeros.
std::string find_data_file(const std::string& name);

}  // namespace ubft
