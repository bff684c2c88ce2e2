#pragma once

#include "models/memory.hpp"
#include "sim/bus/axi_monitor.hpp"
#include "sim/bus/stalls.hpp"

namespace ubft {

struct AxiMemoryOptions {
  Cycle latency = 32;            // from AR to the first R, and from the last W to B
  double error_probability = 0;  // that a burst gets SLVERR
  std::size_t outstanding = 64;  // bursts, in each direction
  std::vector<StallRule> stalls;
};

/// An AXI4 slave in front of a Memory, driven like the stream transactors.
///
/// A read returns what memory held at its AR handshake. Bursts are answered in order, whatever
/// their IDs. One outside the memory's regions gets DECERR, and one that fails changes nothing.
/// Idle pins, unused lanes and failed reads carry seeded garbage.
class AxiMemory {
 public:
  AxiMemory(const AxiPins& pins, Memory& memory, const Scope& scope, AxiMemoryOptions options = {});

  void drive() {
    const Cycle now = scope_.now();
    *pins_.ar.ready = reads_open_ < outstanding_ && !stalls_.hold(now, ar_.stalled()) ? 1 : 0;
    *pins_.aw.ready = writes_open_ < outstanding_ && !stalls_.hold(now, aw_.stalled()) ? 1 : 0;
    *pins_.w.ready = write_beats_.size() < kEarlyBeats && !stalls_.hold(now, w_.stalled()) ? 1 : 0;
    if (!read_offered_ && (*pins_.r.valid != 0 || is_due(read_beats_))) drive_read();
    if (!response_offered_ && (*pins_.b.valid != 0 || is_due(responses_))) drive_response();
  }

  AxiTransfers sample() {
    AxiTransfers moved{.ar = ar_.sample(), .aw = aw_.sample(), .w = w_.sample()};
    if (moved.ar != nullptr) start_read(*moved.ar);
    if (moved.aw != nullptr || moved.w != nullptr) take_write(moved);
    // These two come last, so that nothing is pushed over the popped element.
    if (read_offered_ && *pins_.r.ready != 0) {
      moved.r = &read_beats_.front().word;
      read_beats_.pop();
      read_offered_ = false;
      if (moved.r->last) --reads_open_;
    }
    if (response_offered_ && *pins_.b.ready != 0) {
      moved.b = &responses_.front().word;
      responses_.pop();
      response_offered_ = false;
      --writes_open_;
    }
    return moved;
  }

 private:
  static constexpr std::size_t kEarlyBeats = 16;  // taken on W before their AW

  template <typename Word>
  struct Timed {
    Word word;
    Cycle due = 0;
  };

  struct Write {
    AxiBurst burst;
    AxiResponse response = AxiResponse::kOkay;
    unsigned beats_taken = 0;
  };

  template <typename Word>
  [[nodiscard]] bool is_due(const Fifo<Timed<Word>>& queue) const {
    return !queue.empty() && queue.front().due <= scope_.now();
  }

  AxiResponse judge(const AxiBurst& burst, std::string_view direction);
  void start_read(const AxiBurst& burst);
  void take_write(const AxiTransfers& moved);
  void drive_read();
  void drive_response();

  AxiPins pins_;
  Memory* memory_;
  Cycle latency_;
  double error_probability_;
  std::size_t outstanding_;
  Stalls stalls_;
  Random garbage_;
  Random errors_;
  AxiAddressMonitor ar_;
  AxiAddressMonitor aw_;
  AxiWriteMonitor w_;

  Fifo<Timed<AxiReadBeat>> read_beats_;
  std::size_t reads_open_ = 0;
  bool read_offered_ = false;

  Fifo<Write> writes_;
  Fifo<AxiWriteBeat> write_beats_;
  Fifo<Timed<AxiWriteResponse>> responses_;
  std::size_t writes_open_ = 0;
  bool response_offered_ = false;

  Scope scope_;
};

}  // namespace ubft
