#pragma once

#include <vector>

#include "models/base/random.hpp"
#include "models/host/memory.hpp"

namespace ubft {

using Buffer = std::vector<std::uint8_t>;

/// None of the bytes is zero, so a missing one never passes for unwritten memory.
inline Buffer seeded_bytes(std::size_t length, std::uint64_t seed = 1) {
  Random random(seed, "bytes");
  Buffer bytes(length);
  for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(1 + random.below(255));
  return bytes;
}

inline Buffer copy_of(Bytes bytes) { return {bytes.begin(), bytes.end()}; }

inline Buffer contents(const Memory& memory, std::uint64_t address, std::size_t length) {
  Buffer bytes(length, 0xee);  // shows a byte that read() skips
  memory.read(address, bytes);
  return bytes;
}

}  // namespace ubft
