// A bench's clocks and resets.
#include <Vtwo_clocks.h>

#include "tests/sim/testbench/on_a_bench.hpp"

namespace ubft {
namespace {

class BenchTime : public OnABench {
 protected:
  static BenchOptions with_periods(Picoseconds a, Picoseconds b) {
    return {.clocks = {{"a_clk", a}, {"b_clk", b}}};
  }
};

TEST_F(BenchTime, ClocksResetsAndEnablesAreFoundByName) {
  Bench<Vtwo_clocks> bench;
  bench->b_tready = 1;
  bench.run_for(30);
  EXPECT_EQ(bench->unclocked, 0) << "an asynchronous reset had its edge";
  EXPECT_EQ(bench->a_edges, 30);
  EXPECT_EQ(bench->b_edges, 30);
  bench.reset();
  EXPECT_EQ(bench->a_edges, 0);
  EXPECT_EQ(bench->b_edges, 0);
}

TEST_F(BenchTime, EachBusRunsOnItsOwnClock) {
  for (const Picoseconds period : {1000U, 3999U, 6400U, 50'000U}) {
    Bench<Vtwo_clocks> bench(with_periods(4000, period));
    Sink& out = bench.sink("b", {.stall = 0.5});
    for (std::uint8_t beat = 0; beat < 8; ++beat)
      EXPECT_EQ(out.receive(), Packet{{beat}}) << period;
    bench.run_until([&] { return bench->a_edges == 1000; });
    EXPECT_NEAR(bench->b_edges, 4e6 / static_cast<double>(period), 1) << period;
  }
}

TEST_F(BenchTime, TheQuietPeriodIsThatOfTheSlowestClock) {
  Bench<Vtwo_clocks> bench(with_periods(4000, 400'000));
  bench->b_tready = 1;
  bench.finish();
  EXPECT_GE(bench->b_edges, 100);
}

TEST_F(BenchTime, AConditionIsTestedBeforeTheFirstCycleAndAfterEachOne) {
  Bench<Vtwo_clocks> bench({.timeout = 7});
  bench->b_tready = 1;
  bench.run_until([] { return true; });
  EXPECT_EQ(bench->a_edges, 0);
  bench.run_until([&] { return bench->a_edges >= 7; });
  EXPECT_EQ(bench->a_edges, 7);
  EXPECT_THAT(failure_of([&] { bench.run_until([&] { return bench->a_edges == 15; }); }),
              StartsWith("bench.timeout"));
}

TEST_F(BenchTime, FunctionsRunAroundEachEdge) {
  Bench<Vtwo_clocks> bench;
  bench->b_tready = 1;
  std::vector<int> seen;
  bench.before_each_edge([&] { seen.push_back(bench->a_edges); });
  bench.after_each_edge([&] { seen.push_back(-bench->a_edges); });
  bench.run_for(2);
  EXPECT_THAT(seen, testing::ElementsAre(0, -1, 1, -2));
}

TEST_F(BenchTime, SuchAFunctionCannotRunTheClock) {
  const auto test = [] {
    Bench<Vtwo_clocks> bench;
    bench.after_each_edge([&] { bench.run_for(1); });
    bench.run_for(1);
  };
  EXPECT_TRUE(refuses(test, "may not run the clock"));
}

TEST_F(BenchTime, WrongClocksAreRefused) {
  EXPECT_TRUE(refuses([] { Bench<Vtwo_clocks> bench({.clocks = {{"a_clock"}}}); }, "lacks a port"));
  EXPECT_TRUE(refuses([] { Bench<Vtwo_clocks> bench(with_periods(4, 4000)); }, "is 4 ps"));
  Bench<Vtwo_clocks> bench(with_periods(4000, 5000));
  bench->b_tready = 1;
  EXPECT_TRUE(refuses([&] { bench.sink("b", {.clock = "c_clk"}); }, "unknown clock"));
  EXPECT_TRUE(refuses([&] { bench.sink("m"); }, "the option `clock`"));
  EXPECT_TRUE(refuses([&] { bench.sink("bb"); }, "the option `clock`"));
}

}  // namespace
}  // namespace ubft
