#pragma once

#include <cstdint>
#include <iosfwd>
#include <vector>

#include "models/base/bits.hpp"

namespace ubft {

/// An unsigned number of any width, since TUSER may have more than 64 bits.
class Number {
 public:
  Number(std::uint64_t value = 0);  // NOLINT(google-explicit-constructor)
  /// The lowest byte comes first.
  explicit Number(Bytes bytes);

  /// The lowest byte comes first, and the highest is never 0.
  [[nodiscard]] const std::vector<std::uint8_t>& bytes() const { return bytes_; }

  bool operator==(const Number&) const = default;

 private:
  std::vector<std::uint8_t> bytes_;
};

/// The kept bytes of a stream's beats up to TLAST, with their sidebands.
struct Packet {
  std::vector<std::uint8_t> data;
  std::uint32_t id = 0;
  std::uint32_t dest = 0;
  /// TUSER of each beat. The last value holds for any further beats, so {1} marks every beat, and
  /// {1, 0} marks only the first. No value means 0.
  std::vector<Number> user;

  [[nodiscard]] Number user_of(std::size_t beat) const;

  bool operator==(const Packet& other) const;
};

std::ostream& operator<<(std::ostream& stream, const Number& number);
std::ostream& operator<<(std::ostream& stream, const Packet& packet);

}  // namespace ubft
