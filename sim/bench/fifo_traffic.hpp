#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "models/base/time.hpp"

namespace ubft::bench {

/// Seeded packets through the FIFO of examples/fifo, with seeded stalls on both sides.
class FifoTraffic {
 public:
  FifoTraffic();

  /// Runs the traffic under the transactors and returns the cycle count. Throws CheckFailed if a
  /// bus rule is broken, or if a beat comes out changed.
  [[nodiscard]] Cycle run() const;

  /// Like run(), and also writes two files. `beats` has a line with the data, keep and last of each
  /// beat. `handshakes` has a line with the source's valid and the sink's ready in each cycle.
  [[nodiscard]] Cycle write(const std::filesystem::path& folder) const;

 private:
  /// Calls `watch(model, beat)` before each edge, with the beat that enters, if any.
  template <typename Watch>
  Cycle play(Watch watch) const;

  std::vector<std::vector<std::uint8_t>> packets_;
};

}  // namespace ubft::bench
