#pragma once

#include <array>
#include <memory>
#include <string>

#include "sim/checkers/observer.hpp"

struct XXH3_state_s;

namespace ubft {

/// A hash of every handshake and its cycle. Unkept and unstrobed bytes count as zero.
class Digest : public Observer {
 public:
  Digest();

  [[nodiscard]] bool watches(Port /*port*/) const override { return true; }
  [[nodiscard]] bool watches_copies() const override { return true; }
  void on_transfer(const Transfer& transfer) override;
  void on_memory(Cycle cycle, int replica, const AxiTransfers& moved) override;

  /// The hash of everything so far, as sixteen hex digits.
  [[nodiscard]] std::string hex();
  [[nodiscard]] std::uint64_t handshakes() const { return handshakes_; }

 private:
  std::uint8_t* append(Cycle cycle, std::uint64_t label, std::size_t bytes);
  void add(const Sidebands& sidebands);
  void flush();

  std::shared_ptr<XXH3_state_s> state_;
  std::array<std::uint8_t, 2048> buffer_{};  // xxHash is much quicker on large blocks
  std::size_t used_ = 0;
  std::uint64_t handshakes_ = 0;
};

}  // namespace ubft
