#include "models/base/append.hpp"

#include <algorithm>
#include <charconv>

// Unless they are flattened, these call the one copy of each template that the linker keeps, which
// often comes from an unoptimised file.
namespace ubft::internal {

[[gnu::flatten, gnu::noinline]] void append_part(std::string& text, std::string_view part) {
  text.append(part);
}

[[gnu::flatten]] void append_part(std::string& text, std::uint64_t number) {
  std::array<char, 20> digits;
  append_part(text, {digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr});
}

[[gnu::flatten]] void append_part(std::string& text, Hex number) {
  std::array<char, 18> hex{'0', 'x'};
  append_part(text, {hex.data(), std::to_chars(&hex[2], hex.end(), number.value, 16).ptr});
}

[[gnu::flatten]] void append_part(std::string& text, Bytes word) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  append_part(text, "0x");
  std::array<char, 128> digits;
  for (std::size_t left = word.size(); left > 0;) {
    const std::size_t count = std::min(2 * left, digits.size());
    for (std::size_t i = 0; i < count; i += 2) {
      const std::uint8_t byte = word[--left];
      digits[i] = kDigits[byte >> 4];
      digits[i + 1] = kDigits[byte & 15];
    }
    append_part(text, {digits.data(), count});
  }
}

}  // namespace ubft::internal
