#pragma once

#include <array>
#include <bit>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace ubft {

static_assert(std::endian::native == std::endian::little,
              "words are copied to and from Verilator's storage byte by byte");

using Bytes = std::span<const std::uint8_t>;
using MutableBytes = std::span<std::uint8_t>;

/// Copies `to.size()` bytes. The common word sizes are spelled out so that the compiler can turn
/// each copy into a few moves.
inline void copy_bytes(MutableBytes to, const std::uint8_t* from) {
  if (to.size() == 64) {
    std::memcpy(to.data(), from, 64);
  } else if (to.size() == 32) {
    std::memcpy(to.data(), from, 32);
  } else if (to.size() == 8) {
    std::memcpy(to.data(), from, 8);
  } else if (to.size() == 4) {
    std::memcpy(to.data(), from, 4);
  } else if (!to.empty()) {  // an empty span may be null, which memmove forbids
    std::memmove(to.data(), from, to.size());
  }
}

constexpr std::uint64_t low_bits(unsigned width) {
  return width >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << width) - 1;
}

constexpr bool has_bit(std::uint64_t set, std::integral auto index) {
  return (set >> index & 1) != 0;
}

/// Internal. Bits count from the least significant of the first byte.
constexpr bool bit_of(Bytes word, std::size_t index) { return has_bit(word[index / 8], index % 8); }

constexpr void set_bit(MutableBytes word, std::size_t index, bool value) {
  const unsigned mask = 1U << index % 8;
  word[index / 8] =
      static_cast<std::uint8_t>(value ? word[index / 8] | mask : word[index / 8] & ~mask);
}

/// Internal. Zeroes each byte whose bit in `keep` is 0. An empty `keep` keeps every byte.
constexpr void zero_unkept(MutableBytes data, Bytes keep) {
  for (std::size_t group = 0; group < keep.size(); ++group) {
    if (keep[group] == 0xff) continue;
    for (std::size_t i = 8 * group; i < 8 * group + 8 && i < data.size(); ++i) {
      if (!bit_of(keep, i)) data[i] = 0;
    }
  }
}

/// Up to 64 bits of a word, counted from its least significant.
struct Field {
  std::string_view name;
  unsigned offset = 0;
  unsigned width = 0;
  bool shown_in_hex = false;

  [[nodiscard, gnu::always_inline]] std::uint64_t get(Bytes word) const {
    std::uint64_t value = 0;
    std::memcpy(&value, &word[offset / 8], bytes() > 8 ? 8 : bytes());
    value >>= offset % 8;
    if (bytes() > 8) value |= std::uint64_t{word[offset / 8 + 8]} << (64 - offset % 8);
    return value & low_bits(width);
  }

  [[gnu::always_inline]] void set(MutableBytes word, std::uint64_t value) const {
    const __uint128_t mask = __uint128_t{low_bits(width)} << offset % 8;
    __uint128_t window = 0;
    std::memcpy(&window, &word[offset / 8], bytes());
    window = (window & ~mask) | ((__uint128_t{value} << offset % 8) & mask);
    std::memcpy(&word[offset / 8], &window, bytes());
  }

  [[nodiscard]] constexpr std::size_t bytes() const { return (offset % 8 + width + 7) / 8; }

  /// The field's value in `word`, formatted for a message.
  [[nodiscard]] std::string text(Bytes word) const;
};

/// A raw word of any width. It is also the simplest typed word: it packs to itself.
template <std::size_t Width>
struct Bits {
  static constexpr std::size_t kWidth = Width;
  static constexpr std::size_t kBytes = (Width + 7) / 8;

  std::array<std::uint8_t, kBytes> bytes{};

  static constexpr Bits ones() {
    Bits bits;
    bits.bytes.fill(0xff);
    bits.trim();
    return bits;
  }

  /// Clears the bits of the last byte that lie past the width.
  constexpr void trim() {
    bytes.back() &= static_cast<std::uint8_t>(0xffU >> (kBytes * 8 - Width));
  }

  [[nodiscard]] bool bit(std::size_t index) const { return bit_of(bytes, index); }
  [[nodiscard]] Bits pack() const { return *this; }
  static Bits unpack(Bytes word) {
    Bits bits;
    std::memcpy(bits.bytes.data(), word.data(), kBytes);
    return bits;
  }
  bool operator==(const Bits& other) const {
    return std::memcmp(bytes.data(), other.bytes.data(), kBytes) == 0;
  }
};

/// "0x" and every digit of the word, most significant first.
std::string to_hex(Bytes word);

/// Fills `word` from hex digits, with or without "0x" and underscores. Throws InputError.
void from_hex(std::string_view text, MutableBytes word);
/// Internal. Whether `text` is a hex word with x or z digits, as a four-state simulator prints.
bool has_unknown_digits(std::string_view text);

/// A decimal or "0x" number no greater than `max`. Throws InputError.
std::uint64_t parse_unsigned(std::string_view text, std::uint64_t max);

/// Reads "A..B". A single number is both ends of the range. Throws InputError.
std::pair<std::uint64_t, std::uint64_t> parse_range(std::string_view text, std::uint64_t max);

}  // namespace ubft
