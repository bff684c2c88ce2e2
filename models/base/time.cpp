#include "models/base/time.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "models/base/error.hpp"
#include "models/base/text.hpp"

namespace ubft {
namespace {

struct Unit {
  std::string_view name;
  Picoseconds length;
};

// Keyboards produce both the micro sign and the Greek letter.
constexpr std::array<Unit, 7> kUnits{{{"ps", 1},
                                      {"ns", kNanosecond},
                                      {"us", kMicrosecond},
                                      {"\u00b5s", kMicrosecond},
                                      {"\u03bcs", kMicrosecond},
                                      {"ms", kMillisecond},
                                      {"s", kSecond}}};

}  // namespace

Picoseconds parse_time(std::string_view text) {
  const std::string_view time = trimmed(text);
  const char* end = time.data() + time.size();
  double amount = 0;
  const auto parsed = std::from_chars(time.data(), end, amount);
  const auto* unit = std::ranges::find(kUnits, lower_case(trimmed({parsed.ptr, end})), &Unit::name);
  if (parsed.ec != std::errc{} || unit == kUnits.end()) {
    throw InputError(fmt::format(
        R"({} is not a time: write a number and ps, ns, us, ms or s, as in "1.5us")", quote(text)));
  }
  const double length = amount * static_cast<double>(unit->length);
  if (!(length >= 0 && length <= kLongestTime)) {
    throw InputError(fmt::format("{} is not from 0 to {} s", quote(text), kLongestTime / kSecond));
  }
  return static_cast<Picoseconds>(std::llround(length));
}

std::string time_in_words(Picoseconds time) {
  if (time == 0) return "0";
  Unit unit = kUnits.front();
  for (const Unit& longer : kUnits) {
    if (unit.length < longer.length && longer.length <= time) unit = longer;
  }
  return fmt::format("{:.4g} {}", static_cast<double>(time) / static_cast<double>(unit.length),
                     unit.name);
}

}  // namespace ubft
