#include "sim/testbench/any_bench.hpp"

#include "sim/testbench/bench_run.hpp"

namespace ubft {
namespace {

std::vector<StallRule> stalls_for(double probability, bool wait_for_valid = false) {
  if (!(probability >= 0 && probability <= 1))
    throw InputError(fmt::format("`stall` is {}, but must be from 0 to 1", probability));
  if (probability == 0 && !wait_for_valid) return {};
  return {{.probability = probability, .wait_for_valid = wait_for_valid}};
}

}  // namespace

struct AnyBench::Parts {
  Parts(const BenchDesign& design, const BenchOptions& options, const std::string& name)
      : run(design, options, name), random(options.seed, "test") {}

  /// `find` gives the bus's pins, and `make` gives the bus.
  auto& attach(std::string_view prefix, std::string_view clock_name, auto find, auto make) {
    const unsigned clock = run.admit(prefix, clock_name);
    const auto pins = find(run.finder());
    run.finder().throw_if_problems();
    auto bus = make(pins, Scope(run.context(), prefix));
    auto& held = *bus;
    run.add(prefix, clock, std::move(bus));
    return held;
  }

  BenchBus::Wait waiter() { return std::bind_front(&BenchRun::wait, &run); }

  Memory memory;
  BenchRun run;
  Random random;
  int exceptions_at_start = std::uncaught_exceptions();
};

AnyBench::AnyBench(const BenchDesign& design, const BenchOptions& options, const std::string& name)
    : parts_(std::make_unique<Parts>(design, options, name)) {}

AnyBench::~AnyBench() = default;

Source& AnyBench::source(std::string_view prefix, const BusOptions& options) {
  return parts_->attach(
      prefix, options.clock,
      [&](PinFinder& finder) { return finder.stream(prefix, {Direction::kIn}); },
      [&](const StreamPins& pins, const Scope& scope) {
        return make_source(pins, scope, stalls_for(options.stall));
      });
}

Sink& AnyBench::sink(std::string_view prefix, const SinkOptions& options) {
  return parts_->attach(
      prefix, options.clock,
      [&](PinFinder& finder) { return finder.stream(prefix, {Direction::kOut}); },
      [&](const StreamPins& pins, const Scope& scope) {
        return make_sink(pins, scope, stalls_for(options.stall, options.wait_for_valid),
                         options.flag_empty_beats, parts_->waiter());
      });
}

Control& AnyBench::control(std::string_view prefix, const BusOptions& options) {
  return parts_->attach(
      prefix, options.clock,
      [&](PinFinder& finder) {
        return finder.slave(prefix, 1, {32, 64});
      },
      [&](const AxiLitePins& pins, const Scope& scope) {
        return make_control(pins, scope, stalls_for(options.stall), parts_->waiter());
      });
}

Memory& AnyBench::memory(std::string_view prefix, const MemoryOptions& options) {
  const AxiMemoryOptions slave{.latency = options.latency,
                               .error_probability = options.error_probability,
                               .stalls = stalls_for(options.stall),
                               .habits = options.habits};
  parts_->attach(
      prefix, options.clock, [&](PinFinder& finder) { return finder.master(prefix); },
      [&](const AxiPins& pins, const Scope& scope) {
        return make_memory_bus(pins, scope, parts_->memory, slave);
      });
  return parts_->memory;
}

void AnyBench::run_for(Cycle cycles) { parts_->run.run_for(cycles); }

void AnyBench::run_until(const std::function<bool()>& condition) {
  settle();
  parts_->run.wait(condition, Scope(parts_->run.context()), "the condition did not hold");
}

void AnyBench::settle() { parts_->run.settle(); }
void AnyBench::reset() { parts_->run.reset(); }
void AnyBench::finish() { parts_->run.finish(); }

void AnyBench::before_each_edge(std::function<void()> watch) {
  parts_->run.before_edge.push_back(std::move(watch));
}

void AnyBench::after_each_edge(std::function<void()> drive) {
  parts_->run.after_edge.push_back(std::move(drive));
}

void AnyBench::waive(std::string_view check) {
  if (check == "bench.timeout")
    throw InputError("bench.timeout cannot be waived, since the test could not go on");
  parts_->run.context().waive(check);
}

Cycle AnyBench::now() const { return parts_->run.context().now(); }
Random& AnyBench::random() { return parts_->random; }

Packet AnyBench::random_packet(std::size_t length) {
  Packet packet{std::vector<std::uint8_t>(length)};
  random().fill(packet.data);
  return packet;
}

Model& AnyBench::model() { return parts_->run.model(); }

std::string AnyBench::close(bool test_has_failed) noexcept try {
  BenchRun& run = parts_->run;
  if (test_has_failed || std::uncaught_exceptions() > parts_->exceptions_at_start) {
    say(run.abandon());
    return {};
  }
  if (run.has_ended()) return {};
  run.before_edge.clear();
  run.after_edge.clear();
  run.finish();
  return {};
} catch (const std::exception& error) {
  return cause_of(error);
}

}  // namespace ubft
