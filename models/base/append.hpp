// Internal. Builds text without a format string, for files that have millions of lines.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "models/base/bits.hpp"

namespace ubft {

/// A number to be written as "0x" and its hex digits.
struct Hex {
  std::uint64_t value;
};

namespace internal {

void append_part(std::string& text, std::string_view part);
void append_part(std::string& text, std::uint64_t number);
void append_part(std::string& text, Hex number);
void append_part(std::string& text, Bytes word);

}  // namespace internal

/// Each part is text, a number from 0 up, a Hex, or a word, which is written as to_hex() writes it.
[[gnu::always_inline]] inline void append(std::string& text, const auto&... parts) {
  (internal::append_part(text, parts), ...);
}

}  // namespace ubft
