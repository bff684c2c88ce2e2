// An AxiMemory that knows which bursts are incomplete.
#include "sim/bus/axi_memory.hpp"
#include "sim/testbench/bench_bus.hpp"

namespace ubft {
namespace {

class MemoryBus final : public BenchBus {
 public:
  MemoryBus(const AxiPins& pins, const Scope& place, Memory& memory,
            const AxiMemoryOptions& options)
      : BenchBus(place),
        slave_(pins, memory, place, options),
        valids_{pins.ar.valid, pins.aw.valid, pins.w.valid} {}

  void drive() override { slave_.drive(); }

  void sample() override {
    const AxiTransfers moved = slave_.sample();
    if (moved.ar != nullptr) ++reads_;
    if (moved.r != nullptr && moved.r->last) --reads_;
    if (moved.aw != nullptr) ++writes_;
    if (moved.b != nullptr) --writes_;
    if (moved.aw != nullptr) beats_owed_ += moved.aw->beats();
    if (moved.w != nullptr) --beats_owed_;
  }

  void sample_in_reset() override {
    slave_.sample_in_reset();
    reads_ = writes_ = beats_owed_ = 0;
  }

  [[nodiscard]] std::string unfinished() const override {
    if (beats_owed_ > 0) return fmt::format("a write that lacks {} of its beats", beats_owed_);
    if (beats_owed_ < 0) return "write data without an address";
    if (writes_ > 0) return "a write whose response the design has not taken";
    if (reads_ > 0) return "a read whose data the design has not taken in full";
    const auto is_high = [](const Wire* valid) { return valid != nullptr && *valid != 0; };
    return std::ranges::any_of(valids_, is_high) ? "a request that is offered and not taken" : "";
  }

 private:
  AxiMemory slave_;
  std::array<const Wire*, 3> valids_;
  std::int64_t reads_ = 0;
  std::int64_t writes_ = 0;
  std::int64_t beats_owed_ = 0;
};

}  // namespace

std::unique_ptr<BenchBus> make_memory_bus(const AxiPins& pins, const Scope& scope, Memory& memory,
                                          const AxiMemoryOptions& options) {
  return std::make_unique<MemoryBus>(pins, scope, memory, options);
}

}  // namespace ubft
