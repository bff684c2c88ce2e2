#pragma once

#include <vector>

#include "models/base/fifo.hpp"
#include "models/base/random.hpp"
#include "models/base/time.hpp"
#include "models/host/memory.hpp"

namespace ubft::roce {

/// Internal. Memory as seen by a stack that reads over a separate channel: a peer's write stays
/// hidden from reads for a random time. Writes still become visible in the order in which they
/// landed.
class LateWrites {
 public:
  LateWrites(const Memory& memory, Picoseconds longest, Random random)
      : memory_(&memory), longest_(longest), random_(random) {}

  /// Call just before the write.
  void hide(std::uint64_t address, std::size_t length, Picoseconds now);
  void read(std::uint64_t address, MutableBytes into, Picoseconds now);

 private:
  struct Hidden {
    std::uint64_t address = 0;
    std::vector<std::uint8_t> before;
    Picoseconds shows_at = 0;
  };

  void show(Picoseconds now);

  const Memory* memory_;
  Picoseconds longest_;
  Random random_;
  Fifo<Hidden> hidden_;
};

}  // namespace ubft::roce
