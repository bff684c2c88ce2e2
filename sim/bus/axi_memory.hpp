#pragma once

#include <memory>

#include "models/host/memory.hpp"
#include "sim/bus/axi.hpp"
#include "sim/bus/axi_options.hpp"
#include "sim/bus/pins.hpp"

namespace ubft {

class AxiPort;

/// An AXI4 slave in front of a Memory, driven like the stream transactors.
///
/// By default a read returns what memory held at its AR handshake, a write beat lands as soon as
/// both the beat and its address are taken, and bursts are answered in order, whatever their IDs.
/// AXI promises none of this, and AxiHabits turns each guarantee off.
///
/// A burst outside the memory's regions gets DECERR. A burst that fails changes nothing. An
/// exclusive access gets OKAY, which in AXI means "not supported"; an exclusive write still lands.
/// RUSER and BUSER are 0. Idle pins, unused lanes and failed reads carry seeded garbage.
class AxiMemory {
 public:
  AxiMemory(const AxiPins& pins, Memory& memory, const Scope& scope,
            const AxiMemoryOptions& options = {});
  AxiMemory(const AxiMemory& other);
  AxiMemory(AxiMemory&& other) noexcept;
  AxiMemory& operator=(AxiMemory other) noexcept;
  ~AxiMemory();

  void drive();
  AxiTransfers sample();

  /// Call in place of drive() and sample() in each cycle of a reset, once the design has settled.
  /// Whatever was under way is forgotten; what has reached memory stays there.
  void sample_in_reset();

 private:
  std::unique_ptr<AxiPort> port_;
};

}  // namespace ubft
