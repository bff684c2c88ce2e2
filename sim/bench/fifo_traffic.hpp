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

  /// Runs it under the transactors and returns the cycles. Throws CheckFailed if a bus rule is
  /// broken, or if a beat is not the one that went in.
  [[nodiscard]] Cycle run() const;

  /// The same, writing two files: `beats`, with a line of data, keep and last for each, and
  /// `handshakes`, with a line of the source's valid and the sink's ready for each cycle.
  [[nodiscard]] Cycle write(const std::filesystem::path& folder) const;

 private:
  /// Calls `watch(model, beat)` before each edge, with the beat that enters, if any.
  template <typename Watch>
  Cycle play(Watch watch) const;

  std::vector<std::vector<std::uint8_t>> packets_;
};

}  // namespace ubft::bench
