#include "models/base/size.hpp"

#include <cctype>
#include <charconv>

#include "models/base/error.hpp"
#include "models/base/format.hpp"
#include "models/base/text.hpp"

namespace ubft {
namespace {

constexpr std::string_view kPrefixes = "KMG";

}  // namespace

std::uint64_t parse_size(std::string_view text, std::uint64_t max) {
  text = trimmed(text);
  std::uint64_t amount = 0;
  const char* end = text.data() + text.size();
  const auto parsed = std::from_chars(text.data(), end, amount);
  std::string unit(parsed.ptr, end);
  std::erase(unit, ' ');
  for (char& letter : unit)
    letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));

  const std::size_t prefix = unit.empty() ? std::string::npos : kPrefixes.find(unit[0]);
  const bool scaled = prefix != std::string::npos;
  if (scaled && unit.substr(1) == "B") {
    throw InputError(fmt::format("{} could count in 1000s or in 1024s: write {}iB, or plain bytes",
                                 quote(text), unit[0]));
  }
  const bool known =
      scaled ? unit.size() == 1 || unit.substr(1) == "IB" : unit.empty() || unit == "B";
  if (parsed.ec == std::errc::invalid_argument || !known) {
    throw InputError(fmt::format("{} is not a size such as 4096, 4KiB or 128MiB", quote(text)));
  }
  const std::size_t shift = scaled ? 10 * (prefix + 1) : 0;
  if (parsed.ec != std::errc{} || amount > max >> shift) {
    throw InputError(fmt::format("{} is over the limit of {}", quote(text), size_in_words(max)));
  }
  return amount << shift;
}

std::string size_in_words(std::uint64_t bytes) {
  std::string round;
  std::uint64_t amount = bytes;
  for (const char prefix : kPrefixes) {
    if (amount == 0 || amount % 1024 != 0) break;
    amount /= 1024;
    round = fmt::format(" ({} {}iB)", amount, prefix);
  }
  return fmt::format("{} bytes{}", bytes, round);
}

}  // namespace ubft
