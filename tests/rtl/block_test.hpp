#pragma once

#include <gmock/gmock.h>

#include "sim/testbench/bench.hpp"

namespace ubft {

using Count = std::uint32_t;
using Id = std::uint8_t;  // of a replica, a lane or a series

/// Where every counter starts, so that the third step of any test crosses the wrap.
inline constexpr Count kFirst = 0xffff'fffd;

/// One block of our core on a bench. A fixture sets the block's inputs, and then calls reset().
template <typename Design>
class BlockTest : public testing::Test {
 protected:
  BlockTest() {
    bench.before_each_edge([this] { sample(); });
    bench.after_each_edge([this] { drive(); });
  }

  /// Sees the settled ports just before each clock edge.
  virtual void sample() {}
  /// Sets inputs just after each clock edge, as a neighbour's registers would.
  virtual void drive() {}

  void reset() {
    if constexpr (requires { dut.first_i; }) dut.first_i = kFirst;
    bench.reset();
    drive();
    settle();
  }

  void settle() { bench.settle(); }
  void tick(int cycles = 1) { bench.run_for(static_cast<Cycle>(cycles)); }

  /// Raises a one-bit input for one cycle.
  void pulse(std::uint8_t& input) {
    input = 1;
    tick();
    input = 0;
    settle();
  }

  void expect_assertion(const std::string& name, const std::function<void()>& planted_fault) {
    EXPECT_THAT(planted_fault, testing::ThrowsMessage<CheckFailed>(
                                   testing::ContainsRegex("rtl.assertion .*" + name)));
  }

  // No quiet period, since nothing would play the block's neighbours in it.
  Bench<Design> bench{{.quiet_period = 0}};
  Design& dut = *bench;
  Random& random = bench.random();
};

}  // namespace ubft
