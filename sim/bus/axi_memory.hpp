#pragma once

#include "sim/bus/axi_read_port.hpp"
#include "sim/bus/axi_write_port.hpp"

namespace ubft {

/// An AXI4 slave in front of a Memory, driven like the stream transactors.
///
/// A read returns what memory held at its AR handshake. Bursts are answered in order, whatever
/// their IDs. One outside the memory's regions gets DECERR, and one that fails changes nothing.
/// Idle pins, unused lanes and failed reads carry seeded garbage.
class AxiMemory {
 public:
  AxiMemory(const AxiPins& pins, Memory& memory, const Scope& scope,
            const AxiMemoryOptions& options = {})
      : reads_(pins, memory, scope, options), writes_(pins, memory, scope, options) {}

  void drive() {
    reads_.drive();
    writes_.drive();
  }

  AxiTransfers sample() {
    AxiTransfers moved;
    reads_.sample(moved);
    writes_.sample(moved);
    return moved;
  }

 private:
  AxiReadPort reads_;
  AxiWritePort writes_;
};

}  // namespace ubft
