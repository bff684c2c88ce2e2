#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "sim/checkers/observer.hpp"

struct XXH3_state_s;

namespace ubft {

/// A hash of every handshake and its cycle. Unkept and unstrobed bytes count as zero.
///
/// Reads of memory go into a sum instead, weighted by their cycles, so that the polls of a sleeping
/// core can be added all at once.
class Digest : public Observer {
 public:
  /// One node's handshakes on AR and R.
  struct Reads {
    std::uint64_t count = 0;
    std::uint64_t hashes = 0;
    std::uint64_t hashes_by_cycles = 0;

    /// The reads that came after `before`, with their cycles counted from `start`.
    [[nodiscard]] Reads since(const Reads& before, Cycle start) const {
      const std::uint64_t later = hashes - before.hashes;
      return {count - before.count, later,
              hashes_by_cycles - before.hashes_by_cycles - later * start};
    }
  };

  explicit Digest(int nodes);

  [[nodiscard]] bool watches(Port /*port*/) const override { return true; }
  [[nodiscard]] bool watches_copies() const override { return true; }
  void on_transfer(const Transfer& transfer) override;
  void on_memory(Cycle cycle, int replica, const AxiTransfers& moved) override;
  [[nodiscard]] std::optional<Window> needs_every_cycle() const override { return {}; }

  [[nodiscard]] Reads reads_of(int node) const { return reads_[static_cast<std::size_t>(node)]; }
  /// Adds `each` to the node's reads `times` times, a period apart, starting at cycle `first`.
  void repeat_reads(int node, const Reads& each, Cycle first, Cycle period, std::uint64_t times);

  /// The hash of everything so far, as sixteen hex digits.
  [[nodiscard]] std::string hex();
  [[nodiscard]] std::uint64_t handshakes() const;

 private:
  std::uint8_t* append(Cycle cycle, std::uint64_t label, std::size_t bytes);
  void add(const Sidebands& sidebands);
  void flush();

  std::shared_ptr<XXH3_state_s> state_;
  std::array<std::uint8_t, 2048> buffer_{};  // xxHash is much quicker on large blocks
  std::size_t used_ = 0;
  std::uint64_t records_ = 0;
  std::vector<Reads> reads_;
};

}  // namespace ubft
