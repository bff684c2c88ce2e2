// Included ahead of Verilator's runtime, so that a failed assertion reaches us and not abort().
#pragma once

#define VL_USER_STOP_MAYBE
#define VL_USER_FINISH
#define VL_PRINTF ::ubft::rtl_printf

// Verilator declares the other hooks itself.
void vl_stop_maybe(const char* filename, int linenum, const char* hier, bool maybe);

namespace ubft {

[[gnu::format(printf, 1, 2)]] void rtl_printf(const char* format, ...);

}  // namespace ubft
