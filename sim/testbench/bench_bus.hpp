// Internal. The buses on a bench, as its clock loop sees them.
#pragma once

#include <functional>
#include <memory>

#include "models/host/memory.hpp"
#include "sim/bus/axi_lite.hpp"
#include "sim/testbench/buses.hpp"

namespace ubft {

class BenchBus {
 public:
  /// Runs the clock until the condition holds. If it never does, `what` did not happen at `scope`.
  using Wait =
      std::function<void(const std::function<bool()>&, const Scope& scope, std::string_view what)>;

  explicit BenchBus(Scope place) : scope(std::move(place)) {}
  BenchBus(const BenchBus&) = delete;
  BenchBus& operator=(const BenchBus&) = delete;
  virtual ~BenchBus() = default;

  /// At a falling edge of the bus's clock, except in reset.
  virtual void drive() = 0;
  /// Just before a rising edge.
  virtual void sample() = 0;
  virtual void sample_in_reset() = 0;
  /// What is still under way, in words. Empty if nothing is.
  [[nodiscard]] virtual std::string unfinished() const = 0;

  const Scope scope;
};

/// A bus, and the side of it that the test holds.
template <typename Handle>
class HeldBus : public BenchBus, public Handle {
 public:
  using BenchBus::BenchBus;
};

std::unique_ptr<HeldBus<Source>> make_source(const StreamPins& pins, const Scope& scope,
                                             std::vector<StallRule> stalls);
std::unique_ptr<HeldBus<Sink>> make_sink(const StreamPins& pins, const Scope& scope,
                                         std::vector<StallRule> stalls, bool flag_empty_beats,
                                         BenchBus::Wait wait);
/// Checks an output stream that the test has not asked for, and drives nothing.
std::unique_ptr<BenchBus> make_watcher(const StreamPins& pins, const Scope& scope);
std::unique_ptr<HeldBus<Control>> make_control(const AxiLitePins& pins, const Scope& scope,
                                               std::vector<StallRule> stalls, BenchBus::Wait wait);
std::unique_ptr<BenchBus> make_memory_bus(const AxiPins& pins, const Scope& scope, Memory& memory,
                                          const AxiMemoryOptions& options);

}  // namespace ubft
