#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "models/base/context.hpp"
#include "sim/kernel/verilator_session.hpp"
#include "tests/support/failures.hpp"

namespace ubft {

using Count = std::uint32_t;
using Id = std::uint8_t;  // of a replica, a lane or a series

/// Where every counter starts, so that the third step of any test crosses the wrap.
inline constexpr Count kFirst = 0xffff'fffd;

/// One verilated block with a random power-up state. Any RTL assertion fails the test.
///
/// Inputs power up at random too, so a fixture sets its control inputs before it calls reset().
template <typename Model>
class Bench : public testing::Test {
 private:
  Context context_;
  Scope scope_{context_};
  VerilatorSession session_{PowerUp::kRandom, context_.seed()};
  std::string expected_assertion_;

 protected:
  Model dut{&session_.context()};
  Random random = scope_.random("stimulus");

  /// Sees the settled ports just before each clock edge.
  virtual void sample() {}
  /// Sets inputs just after each clock edge, as a neighbour's registers would.
  virtual void drive() {}

  void reset() {
    if constexpr (requires { dut.first_i; }) dut.first_i = kFirst;
    dut.rst_ni = 0;
    settle();
    clock_edge();
    clock_edge();
    dut.rst_ni = 1;
    drive();
    settle();
  }

  void settle() {
    dut.clk_i = 0;
    dut.eval();
  }

  void tick(int cycles = 1) {
    for (int cycle = 0; cycle < cycles; ++cycle) {
      settle();
      sample();
      clock_edge();
      drive();
      settle();
    }
  }

  /// Raises a one-bit input for one cycle.
  void pulse(std::uint8_t& input) {
    input = 1;
    tick();
    input = 0;
    settle();
  }

  /// For a planted fault: the named assertion must have failed, and only it is excused.
  void expect_assertion(std::string_view name) {
    expected_assertion_ = name;
    EXPECT_EQ(fired(context_), Names{"rtl.assertion"});
  }

  void TearDown() override {
    for (const Failure& failure : context_.failures()) {
      if (expected_assertion_.empty() ||
          failure.message.find(expected_assertion_) == std::string::npos) {
        ADD_FAILURE() << describe(failure);
      }
    }
  }

 private:
  void clock_edge() {
    dut.clk_i = 1;
    dut.eval();
    session_.report_to(scope_);
    context_.next_cycle();
    settle();
  }
};

}  // namespace ubft
