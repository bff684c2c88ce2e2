#pragma once

#include "sim/bus/axi_monitor.hpp"
#include "sim/bus/axi_slave.hpp"

namespace ubft {

/// Internal. The AW, W and B channels of AxiMemory. They sleep until the master raises a valid.
class AxiWritePort {
 public:
  AxiWritePort(const AxiPins& pins, Memory& memory, const Scope& scope,
               const AxiMemoryOptions& options);

  void drive() {
    if (awake_) drive_channels();
  }

  void sample(AxiTransfers& moved) {
    if (awake_ || (*aw_pins_.valid | *w_pins_.valid) != 0) sample_channels(moved);
  }

  void sample_in_reset();

 private:
  static constexpr std::size_t kEarlyBeats = 16;  // taken on W before their AW

  struct Write {
    AxiBurst burst;
    AxiResponse response = AxiResponse::kOkay;
    unsigned beats_taken = 0;
  };

  struct Pending {
    AxiWriteResponse response;
    Cycle due = 0;
  };

  void drive_channels();
  void drive_garbage();
  void sample_channels(AxiTransfers& moved);
  void write_beats();

  bool awake_ = true;
  AxiPins::Address aw_pins_;
  AxiPins::Write w_pins_;
  AxiPins::Response b_;
  AxiAddressMonitor aw_;
  AxiWriteMonitor w_;
  AxiSlave slave_;
  Fifo<Write> writes_;
  Fifo<AxiWriteBeat> beats_;
  Fifo<Pending> responses_;
  bool offered_ = false;
};

}  // namespace ubft
