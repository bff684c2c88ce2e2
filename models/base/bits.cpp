#include "models/base/bits.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

#include "models/base/error.hpp"
#include "models/base/text.hpp"

namespace ubft {
namespace {

struct Number {
  std::string digits;
  int base;
};

/// Parses a number as C++ or Verilog writes it: 0x1f, 'h1f, 8'd31 or 5'b1_1111.
Number number_in(std::string_view text, int base) {
  std::string digits = lower_case(trimmed(text));
  std::erase(digits, '_');
  if (digits.starts_with("0x")) return {digits.substr(2), 16};
  const std::size_t tick = digits.find_first_not_of("0123456789");
  for (const auto& [mark, its_base] : {std::pair{"'h", 16}, {"'d", 10}, {"'b", 2}}) {
    if (tick != std::string::npos && digits.compare(tick, 2, mark) == 0)
      return {std::string(trimmed(std::string_view(digits).substr(tick + 2))), its_base};
  }
  return {digits, base};
}

}  // namespace

std::string Field::text(Bytes word) const {
  return shown_in_hex ? fmt::format("{:#x}", get(word)) : std::to_string(get(word));
}

std::string to_hex(Bytes word) {
  return fmt::format("0x{:02x}", fmt::join(word.rbegin(), word.rend(), ""));
}

bool has_unknown_digits(std::string_view text) {
  const std::string digits = number_in(text, 16).digits;
  return digits.find_first_of("xz") != std::string::npos &&
         digits.find_first_not_of("0123456789abcdefxz") == std::string::npos;
}

void from_hex(std::string_view text, MutableBytes word) {
  auto [digits, base] = number_in(text, 16);
  if (base != 16 || digits.empty() ||
      digits.find_first_not_of("0123456789abcdef") != std::string::npos) {
    throw InputError(fmt::format("{} is not a hexadecimal word", quote(text)));
  }
  digits.erase(0, digits.find_first_not_of('0'));
  if (digits.size() > word.size() * 2) {
    throw InputError(fmt::format("{} is wider than {} bits", quote(text), word.size() * 8));
  }
  digits.insert(0, word.size() * 2 - digits.size(), '0');
  for (std::size_t i = 0; i < word.size(); ++i) {
    const char* pair = &digits[digits.size() - 2 * i - 2];
    std::from_chars(pair, pair + 2, word[i], 16);
  }
}

std::uint64_t parse_unsigned(std::string_view text, std::uint64_t max) {
  const auto [digits, base] = number_in(text, 10);
  const char* end = digits.data() + digits.size();
  std::uint64_t value = 0;
  const auto parsed = std::from_chars(digits.data(), end, value, base);
  if (parsed.ec != std::errc{} || parsed.ptr != end || value > max) {
    throw InputError(fmt::format("{} is not a whole number from 0 to {}", quote(text), max));
  }
  return value;
}

std::pair<std::uint64_t, std::uint64_t> parse_range(std::string_view text, std::uint64_t max) {
  const std::size_t dots = text.find("..");
  const std::uint64_t first = parse_unsigned(text.substr(0, dots), max);
  const std::uint64_t last =
      dots == std::string_view::npos ? first : parse_unsigned(text.substr(dots + 2), max);
  if (last < first) throw InputError(fmt::format("{} ends before it starts", quote(text)));
  return {first, last};
}

}  // namespace ubft
