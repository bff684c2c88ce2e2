#pragma once

#include <functional>
#include <memory>

#include "models/base/error.hpp"
#include "models/host/memory.hpp"
#include "sim/kernel/model.hpp"
#include "sim/testbench/bench_options.hpp"
#include "sim/testbench/buses.hpp"

namespace ubft {

/// Internal.
struct BenchDesign {
  std::unique_ptr<Model> (*make)(VerilatedContext&);
  void (*run_final_blocks)(Model&);
  bool can_trace;
};

/// The part of a Bench that is the same for every design.
///
/// The first call that needs the clock resets the design. Such a call throws CheckFailed in the
/// cycle in which a check fails, and that ends the bench.
class AnyBench {
 public:
  /// Each finds a bus by its prefix, and throws InputError for a port that is missing or wrong. Add
  /// every bus before the clock first runs.
  Source& source(std::string_view prefix, const BusOptions& options = {});
  Sink& sink(std::string_view prefix, const SinkOptions& options = {});
  Control& control(std::string_view prefix, const BusOptions& options = {});
  /// Serves an AXI4 master. All masters share one memory.
  Memory& memory(std::string_view prefix, const MemoryOptions& options = {});

  void run_for(Cycle cycles);
  /// Tests the condition at once, and then after each rising edge.
  void run_until(const std::function<bool()>& condition);
  /// Lets the outputs follow inputs that the test has set, without a clock edge.
  void settle();
  /// Resets the design again. Packets and bursts that are under way are dropped.
  void reset();
  /// Runs the quiet period, fails if something is left over, and ends the bench.
  void finish();

  /// These run around each rising edge of the first clock, except in reset. `watch` sees the values
  /// that the edge will take, and `drive` sets inputs as a neighbour's registers would. Neither may
  /// run the clock. The destructor does not call them, since what they use may be gone by then.
  void before_each_edge(std::function<void()> watch);
  void after_each_edge(std::function<void()> drive);

  void waive(std::string_view check);
  /// Counts from power-up, as the waves do.
  [[nodiscard]] Cycle now() const;
  /// Seeded numbers for the test's own use.
  Random& random();
  Packet random_packet(std::size_t length);

 protected:
  /// Internal.
  AnyBench(const BenchDesign& design, const BenchOptions& options, const std::string& name);
  ~AnyBench();
  Model& model();
  /// Ends the bench if it has not ended. Returns the text of any new failure.
  std::string close(bool test_has_failed) noexcept;

 private:
  struct Parts;

  std::unique_ptr<Parts> parts_;
};

}  // namespace ubft
