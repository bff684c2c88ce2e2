#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "models/base/bits.hpp"

namespace ubft {

/// SplitMix64. Unlike the standard distributions, it draws the same numbers on every platform.
class Random {
 public:
  /// Components with different names draw unrelated numbers from one seed.
  Random(std::uint64_t seed, std::string_view name);

  /// Internal. A generator that depends only on this one and on `key`.
  [[nodiscard]] Random keyed(std::uint64_t key) const {
    Random other = *this;
    other.state_ ^= key;
    return other;
  }

  std::uint64_t next() {
    std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
    return mixed ^ mixed >> 31;
  }

  std::uint64_t below(std::uint64_t bound) {
    return static_cast<std::uint64_t>(__uint128_t{next()} * bound >> 64);
  }

  /// Both ends are included.
  std::uint64_t between(std::uint64_t low, std::uint64_t high) {
    return low + below(high - low + 1);
  }

  template <typename Value>
  Value one_of(std::initializer_list<Value> values) {
    return values.begin()[below(values.size())];
  }

  /// Draws nothing at probability 0, so an unused fault costs nothing.
  bool chance(double probability) {
    return probability > 0 && static_cast<double>(next() >> 11) * 0x1p-53 < probability;
  }

  void fill(MutableBytes bytes) {
    for (; bytes.size() >= 8; bytes = bytes.subspan(8)) {
      const std::uint64_t drawn = next();
      std::memcpy(bytes.data(), &drawn, 8);
    }
    for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(next());
  }

  /// Fills `bytes` with garbage. Much quicker than fill(), since every byte is derived from one
  /// random number, which is returned.
  std::uint64_t scribble(MutableBytes bytes) {
    const std::uint64_t drawn = next();
    std::array<std::uint64_t, 8> words{};
#pragma GCC unroll 8
    for (std::size_t i = 0; i < words.size(); ++i) words[i] = drawn * (2 * i + 1);
    for (std::size_t at = 0; at < bytes.size(); at += sizeof(words)) {
      copy_bytes(bytes.subspan(at, std::min(sizeof(words), bytes.size() - at)),
                 reinterpret_cast<const std::uint8_t*>(words.data()));
    }
    return drawn;
  }

 private:
  std::uint64_t state_;
};

}  // namespace ubft
