#include "sim/testbench/packet.hpp"

#include <algorithm>
#include <ostream>

#include "models/base/format.hpp"

namespace ubft {

Number::Number(std::uint64_t value) {
  for (; value != 0; value >>= 8) bytes_.push_back(static_cast<std::uint8_t>(value));
}

Number::Number(Bytes bytes) {
  while (!bytes.empty() && bytes.back() == 0) bytes = bytes.first(bytes.size() - 1);
  bytes_.assign(bytes.begin(), bytes.end());
}

Number Packet::user_of(std::size_t beat) const {
  return user.empty() ? Number() : user[std::min(beat, user.size() - 1)];
}

bool Packet::operator==(const Packet& other) const {
  for (std::size_t beat = 0; beat < std::max(user.size(), other.user.size()); ++beat) {
    if (user_of(beat) != other.user_of(beat)) return false;
  }
  return id == other.id && dest == other.dest && data == other.data;
}

std::ostream& operator<<(std::ostream& stream, const Number& number) {
  return stream << (number.bytes().empty() ? "0" : to_hex(number.bytes()));
}

std::ostream& operator<<(std::ostream& stream, const Packet& packet) {
  constexpr std::size_t kBytesShown = 2048;
  stream << "{id " << packet.id << ", dest " << packet.dest;
  if (!packet.user.empty()) stream << ", user";
  for (const Number& user : packet.user) stream << ' ' << user;
  stream << ", length " << packet.data.size();
  for (std::size_t i = 0; i < std::min(packet.data.size(), kBytesShown); ++i)
    stream << fmt::format("{}{:02x}", i == 0 ? ": " : i % 4 == 0 ? " " : "", packet.data[i]);
  return stream << (packet.data.size() > kBytesShown ? " ...}" : "}");
}

}  // namespace ubft
