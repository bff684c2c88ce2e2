// fmt::format and fmt::print, from the lightest header that has them.
#pragma once

#include <fmt/core.h>

#if FMT_VERSION >= 110000
#include <fmt/format.h>
#endif

namespace ubft {

/// Internal. The text of an fmt::format_string. fmt 9 has no get(), and fmt 12 deprecates the cast.
fmt::string_view text_of_format(const auto& format) {
#if FMT_VERSION >= 100000
  return format.get();
#else
  return format;
#endif
}

}  // namespace ubft
