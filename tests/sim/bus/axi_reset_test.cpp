#include <gtest/gtest.h>

#include "tests/sim/bus/axi_bench.hpp"
#include "tests/support/failures.hpp"

namespace ubft {
namespace {

TEST(AxiReset, ValidMustBeLowAfterTheFirstClockEdge) {
  for (const auto& [valid, check] : {std::pair{&AxiWires::m_arvalid, "axi.arvalid_reset"},
                                     std::pair{&AxiWires::m_awvalid, "axi.awvalid_reset"},
                                     std::pair{&AxiWires::m_wvalid, "axi.wvalid_reset"}}) {
    AxiBench bench;
    bench.wires.*valid = 1;
    bench.slave.sample_in_reset();
    EXPECT_EQ(fired(bench.context), Names{});
    bench.slave.sample_in_reset();
    EXPECT_EQ(fired(bench.context), Names{check});
  }
}

TEST(AxiReset, ValidMustBeLowInTheFirstCycleAfterASecondReset) {
  AxiBench bench;
  bench.run();
  bench.slave.sample_in_reset();
  read_and_write(bench, {1});
  bench.run(1);
  EXPECT_EQ(fired(bench.context),
            (Names{"axi.arvalid_reset", "axi.awvalid_reset", "axi.wvalid_reset"}));
}

TEST(AxiReset, AtTheStartChangesNothing) {
  const auto trace = [](int cycles_in_reset) {
    AxiBench bench({.error_probability = 0.5, .stalls = {{.probability = 0.5}}});
    for (int i = 0; i < cycles_in_reset; ++i) bench.slave.sample_in_reset();
    read_and_write(bench, {1, 2, 3, 4});
    std::vector<std::tuple<AxiWires::Data, AxiWires::User, int, int, int, int>> pins;
    for (const AxiWires& it = bench.wires; pins.size() < 100; bench.run(1)) {
      pins.emplace_back(it.m_rdata, it.buser, it.m_bid, it.m_arready, it.m_awready, it.m_wready);
    }
    return pins;
  };
  EXPECT_EQ(trace(8), trace(0));
}

TEST(AxiReset, LowersTheValidsOfAnswersOnOffer) {
  AxiBench bench;
  bench.wires.m_rready = bench.wires.m_bready = 0;
  read_and_write(bench, {1});
  bench.run();
  ASSERT_EQ(bench.wires.m_rvalid & bench.wires.m_bvalid, 1);
  bench.slave.sample_in_reset();
  EXPECT_EQ(bench.wires.m_rvalid | bench.wires.m_bvalid, 0);
}

/// Resets after `cycles` of traffic that stalls every channel, and then uses the port.
void expect_a_clean_start(Cycle cycles, const AxiHabits& habits) {
  SCOPED_TRACE(cycles);
  AxiBench bench(
      {.latency = 3, .outstanding = 2, .stalls = {{.wait_for_valid = true}}, .habits = habits});
  for (std::uint32_t id = 0; id < 4; ++id) {
    bench.ar.push_back({.id = id, .len = 2, .size = 2});
    bench.aw.push_back({.id = id, .len = 2, .size = 2});
    bench.w.insert(bench.w.end(), {{.strobe = 0xf}, {.strobe = 0xf}, kOnlyBeat});
  }
  for (Cycle now = 0; now < cycles; ++now) {
    bench.wires.m_rready = bench.wires.m_bready = now % 8 == 0 ? 1 : 0;
    bench.run(1);
  }
  bench.reset();

  bench.wires.m_rready = bench.wires.m_bready = 1;
  const Numbers ids{1, 1, 1};
  read_and_write(bench, ids, 0x100);
  bench.run();
  EXPECT_EQ(each(bench.r, &Answer::id), ids);
  EXPECT_EQ(each(bench.b, &Answer::id), ids);
  EXPECT_EQ(contents(bench.memory, 0x100, 4), (Buffer{1, 2, 3, 4}));
  EXPECT_EQ(fired(bench.context), Names{});
}

TEST(AxiReset, InAnyCycleIsNoFaultAndThePortWorksAfterwards) {
  for (Cycle cycles = 0; cycles < 60; ++cycles) {
    expect_a_clean_start(cycles, {});
    expect_a_clean_start(cycles, {true, true, true, true});
  }
}

TEST(AxiReset, LosesAWriteThatWasHeldForItsResponse) {
  AxiBench bench({.habits = {.writes_at_b = true}});
  read_and_write(bench, {1});
  bench.run(5);
  bench.reset();
  read_and_write(bench, {1}, 4);
  bench.run();
  EXPECT_EQ(contents(bench.memory, 0, 8), (Buffer{0, 0, 0, 0, 1, 2, 3, 4}));
}

}  // namespace
}  // namespace ubft
