#include "models/base/bits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "models/base/append.hpp"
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

constexpr std::uint8_t kNoDigit = 0xff;
constexpr auto kDigitValues = [] {
  std::array<std::uint8_t, 256> values{};
  values.fill(kNoDigit);
  for (std::uint8_t value = 0; value < 16; ++value)
    values[static_cast<unsigned char>("0123456789abcdef"[value])] = value;
  return values;
}();

/// Fills `word` from lower-case hex digits. Returns false if they are anything else, or too many.
[[gnu::flatten]] bool fill_from_digits(std::string_view digits, MutableBytes word) {
  if (digits.size() > 2 * word.size()) return false;
  const auto value_at = [&](std::size_t place) -> unsigned {
    return kDigitValues[static_cast<unsigned char>(digits[digits.size() - 1 - place])];
  };
  std::ranges::fill(word, std::uint8_t{0});
  unsigned seen = 0;
  for (std::size_t i = 0; i < digits.size() / 2; ++i) {
    const unsigned low = value_at(2 * i);
    const unsigned high = value_at(2 * i + 1);
    seen |= low | high;
    word[i] = static_cast<std::uint8_t>(high << 4 | low);
  }
  if (digits.size() % 2 != 0) {
    word[digits.size() / 2] = static_cast<std::uint8_t>(value_at(digits.size() - 1));
    seen |= word[digits.size() / 2];
  }
  return seen != kNoDigit;
}

}  // namespace

std::string Field::text(Bytes word) const {
  std::string value;
  shown_in_hex ? append(value, Hex{get(word)}) : append(value, get(word));
  return value;
}

std::string to_hex(Bytes word) {
  std::string hex;
  append(hex, word);
  return hex;
}

bool has_unknown_digits(std::string_view text) {
  const std::string digits = number_in(text, 16).digits;
  return digits.find_first_of("xz") != std::string::npos &&
         digits.find_first_not_of("0123456789abcdefxz") == std::string::npos;
}

void from_hex(std::string_view text, MutableBytes word) {
  // A log has millions of words, which need no tidying.
  if (text.size() > 2 && text[0] == '0' && text[1] == 'x' && fill_from_digits(text.substr(2), word))
    return;
  auto [digits, base] = number_in(text, 16);
  if (base != 16 || digits.empty() ||
      digits.find_first_not_of("0123456789abcdef") != std::string::npos) {
    throw InputError(fmt::format("{} is not a hexadecimal word", quote(text)));
  }
  digits.erase(0, digits.find_first_not_of('0'));
  if (!fill_from_digits(digits, word)) {
    throw InputError(fmt::format("{} is wider than {} bits", quote(text), word.size() * 8));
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
