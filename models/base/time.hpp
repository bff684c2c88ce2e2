#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

namespace ubft {

using Cycle = std::uint64_t;
using Picoseconds = std::uint64_t;

inline constexpr std::uint64_t kNever = std::numeric_limits<std::uint64_t>::max();

inline constexpr Picoseconds kNanosecond = 1000;
inline constexpr Picoseconds kMicrosecond = 1000 * kNanosecond;
inline constexpr Picoseconds kMillisecond = 1000 * kMicrosecond;
inline constexpr Picoseconds kSecond = 1000 * kMillisecond;
inline constexpr Picoseconds kLongestTime = 1000 * kSecond;

inline Picoseconds time_for(std::size_t bytes, double ns_per_byte) {
  return static_cast<Picoseconds>(static_cast<double>(bytes * kNanosecond) * ns_per_byte);
}

struct Clock {
  Picoseconds period = 4 * kNanosecond;

  [[nodiscard]] Picoseconds time_of(Cycle cycle) const { return cycle * period; }
  /// Rounds up.
  [[nodiscard]] Cycle cycles_in(Picoseconds time) const { return (time + period - 1) / period; }
  [[nodiscard]] double microseconds(Cycle cycles) const {
    return static_cast<double>(time_of(cycles)) / kMicrosecond;
  }
};

/// A range of cycles that includes both ends.
struct Window {
  Cycle from = 0;
  Cycle to = kNever;

  [[nodiscard]] bool holds(Cycle cycle) const { return from <= cycle && cycle <= to; }
};

/// Reads a time with its unit, such as "20us" or "1.5 ms". Throws InputError.
Picoseconds parse_time(std::string_view text);

/// Internal. To four digits, such as "20 us" or "4.328 ms".
std::string time_in_words(Picoseconds time);

}  // namespace ubft
