#include "models/base/bits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "models/base/error.hpp"

namespace ubft {
namespace {

bool has_hex_prefix(std::string_view text) {
  return text.starts_with("0x") || text.starts_with("0X");
}

std::string digits_of(std::string_view text) {
  std::string digits(text.substr(has_hex_prefix(text) ? 2 : 0));
  std::erase(digits, '_');
  return digits;
}

}  // namespace

std::string Field::text(Bytes word) const {
  return shown_in_hex ? fmt::format("{:#x}", get(word)) : std::to_string(get(word));
}

std::string to_hex(Bytes word) {
  return fmt::format("0x{:02x}", fmt::join(word.rbegin(), word.rend(), ""));
}

void from_hex(std::string_view text, MutableBytes word) {
  std::string digits = digits_of(text);
  if (digits.empty() || digits.find_first_not_of("0123456789abcdefABCDEF") != std::string::npos) {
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
  const std::string digits = digits_of(text);
  const char* end = digits.data() + digits.size();
  std::uint64_t value = 0;
  const auto parsed = std::from_chars(digits.data(), end, value, has_hex_prefix(text) ? 16 : 10);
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
