#pragma once

#include "sim/bus/axi_monitor.hpp"
#include "sim/bus/axi_queues.hpp"
#include "sim/bus/axi_slave.hpp"

namespace ubft {

/// Internal. The AR and R channels of AxiMemory.
class AxiReadPort {
 public:
  AxiReadPort(const AxiPins& pins, Memory& memory, const Scope& scope,
              const AxiMemoryOptions& options);

  void drive() {
    const Cycle now = slave_.scope.now();
    const bool ready = slave_.room > 0 && !slave_.stalls.hold(now, ar_.stalled());
    if (now >= drive_at_) drive_data(now);
    *ar_ready_ = ready ? 1 : 0;
  }

  [[gnu::always_inline]] void sample(AxiTransfers& moved) {
    moved.ar = ar_.sample();
    if (moved.ar != nullptr) start(*moved.ar);
    // Pop last, so that no push overwrites the popped beat that `moved.r` points to.
    if (offered_ && *r_.ready != 0) {
      moved.r = &beats_.front().beat;
      beats_.pop();
      offered_ = false;
      drive_at_ = 0;
      if (moved.r->last) ++slave_.room;
    }
  }

  void sample_in_reset();
  void visit(BusState& state);

 private:
  struct Pending {
    AxiReadBeat beat;
    Cycle due = 0;
    std::uint64_t address = 0;
    std::size_t length = 0;  // that fetch() reads; 0 for a whole beat that is read at AR
  };

  void start(const AxiBurst& burst);
  [[gnu::always_inline]] void queue_beat(Fifo<Pending>& queue, const AxiBurst& burst,
                                         unsigned index, AxiResponse response, Cycle due);
  [[gnu::noinline]] void queue_later_beats(Fifo<Pending>& queue, const AxiBurst& burst,
                                           AxiResponse response, Cycle due);
  void prepare(const AxiBurst& burst, unsigned index, Pending& pending);
  void fetch(Pending& pending) const;
  void drive_data(Cycle now);
  void drive_garbage();
  /// Garbage changes only with the address and with writes, so that a polling core's inputs repeat.
  [[nodiscard]] Random garbage_for(std::uint64_t address) const {
    return slave_.garbage.keyed(address ^ slave_.memory->writes() << 32);
  }

  Cycle drive_at_ = kNever;  // when R next changes
  bool offered_ = false;
  std::uint64_t last_address_ = 0;
  Wire* ar_ready_;
  AxiPins::Read r_;
  AxiAnswerQueue<Pending> beats_;
  AxiAddressMonitor ar_;
  AxiSlave slave_;
};

}  // namespace ubft
