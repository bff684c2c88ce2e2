#pragma once

#include "sim/bus/axi_monitor.hpp"
#include "sim/bus/axi_queues.hpp"
#include "sim/bus/axi_slave.hpp"

namespace ubft {

/// Internal. The AW, W and B channels of AxiMemory. They sleep until the master raises a valid, or
/// a response is due.
class AxiWritePort {
 public:
  AxiWritePort(const AxiPins& pins, Memory& memory, const Scope& scope,
               const AxiMemoryOptions& options);

  void drive() {
    if (is_awake()) drive_channels();
  }

  void sample(AxiTransfers& moved) {
    if (is_awake() || (*aw_pins_.valid | *w_pins_.valid) != 0) sample_channels(moved);
  }

  void sample_in_reset();
  void visit(BusState& state);

 private:
  static constexpr std::size_t kEarlyBeats = 16;  // taken on W before their AW

  struct Write {
    AxiBurst burst;
    AxiResponse response = AxiResponse::kOkay;
    unsigned beats_taken = 0;
  };

  /// What one beat does to memory.
  struct Store {
    std::uint64_t row = 0;  // the address of lane 0
    std::uint64_t lanes = 0;
    Bits<512> data;
    bool ends_burst = false;
  };

  struct Pending {
    AxiWriteResponse response;
    Cycle due = 0;
  };

  [[nodiscard]] bool is_awake() const { return slave_.scope.now() >= wake_at_; }
  [[nodiscard]] bool may_take_address() const;
  void drive_channels();
  void drive_response(const AxiWriteResponse& response);
  void drive_garbage();
  void sample_channels(AxiTransfers& moved);
  void write_beats();
  void land(const Store& store) const;
  void land_held_burst(std::uint32_t id);

  Cycle wake_at_ = 0;
  AxiPins::Address aw_pins_;
  AxiPins::Write w_pins_;
  AxiPins::Response b_;
  AxiAddressMonitor aw_;
  AxiWriteMonitor w_;
  AxiSlave slave_;
  Fifo<Write> writes_;        // bursts that are waiting for beats
  Fifo<AxiWriteBeat> beats_;  // beats that are waiting for an address
  AxiIdQueues<Store> held_;   // stores that are held until their B response
  AxiAnswerQueue<Pending> responses_;
  bool offered_ = false;
  std::uint64_t handshakes_ = 0;
};

}  // namespace ubft
