#pragma once

#include <optional>

#include "sim/bus/axi_read_port.hpp"
#include "sim/bus/axi_write_port.hpp"

namespace ubft {

/// Internal. The implementation of AxiMemory. It is in a header so that a cluster can inline it.
class AxiPort {
 public:
  AxiPort(const AxiPins& pins, Memory& memory, const Scope& scope,
          const AxiMemoryOptions& options) {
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

  void sample_in_reset() {
    if (reads_) reads_->sample_in_reset();
    if (writes_) writes_->sample_in_reset();
  }

  void visit(BusState& state) {
    if (reads_) reads_->visit(state);
    if (writes_) writes_->visit(state);
  }

 private:
  std::optional<AxiReadPort> reads_;
  std::optional<AxiWritePort> writes_;
};

}  // namespace ubft
