#pragma once

#include <optional>

#include "sim/bus/axi_read_port.hpp"
#include "sim/bus/axi_write_port.hpp"

namespace ubft {

/// An AXI4 slave in front of a Memory, driven like the stream transactors.
///
/// By default a read returns what memory held at its AR handshake, a write beat lands as soon as
/// it and its address are taken, and bursts are answered in order, whatever their IDs. AxiHabits
/// takes these kindnesses away.
///
/// A burst outside the memory's regions gets DECERR, and one that fails changes nothing. An
/// exclusive access gets OKAY, which means that they are not supported; an exclusive write lands.
/// RUSER and BUSER are 0. Idle pins, unused lanes and failed reads carry seeded garbage.
class AxiMemory {
 public:
  AxiMemory(const AxiPins& pins, Memory& memory, const Scope& scope,
            const AxiMemoryOptions& options = {}) {
    if (pins.ar.valid != nullptr) reads_.emplace(pins, memory, scope, options);
    if (pins.aw.valid != nullptr) writes_.emplace(pins, memory, scope, options);
  }

  void drive() {
    if (reads_) reads_->drive();
    if (writes_) writes_->drive();
  }

  [[gnu::always_inline]] AxiTransfers sample() {
    AxiTransfers moved;
    if (reads_) reads_->sample(moved);
    if (writes_) writes_->sample(moved);
    return moved;
  }

  /// Call in place of drive() and sample() in each cycle of a reset, once the design has settled.
  /// Whatever was under way is forgotten; what has reached memory stays there.
  void sample_in_reset() {
    if (reads_) reads_->sample_in_reset();
    if (writes_) writes_->sample_in_reset();
  }

 private:
  std::optional<AxiReadPort> reads_;
  std::optional<AxiWritePort> writes_;
};

}  // namespace ubft
