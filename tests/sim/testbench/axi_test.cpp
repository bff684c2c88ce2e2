// A bench's AXI4-Lite master and AXI4 memory.
#include <Vpuppet.h>
#include <Vregisters.h>
#include <Vwide_registers.h>

#include "tests/sim/testbench/on_a_bench.hpp"
#include "tests/support/failures.hpp"

namespace ubft {
namespace {

class BenchControl : public OnABench {
 protected:
  static std::string verdict_on(std::uint8_t fault, double stall = 0.6) {
    return failure_of([&] {
      Bench<Vregisters> bench({.timeout = 200});
      bench->fault = fault;
      Control& control = bench.control("s", {.stall = stall});
      for (int access = 0; access < 30; ++access) {
        control.write(4, 7);
        control.read(4);
      }
      bench.finish();
    });
  }
};

TEST_F(BenchControl, WritesAndReadsARegister) {
  for (const double stall : {0.0, 0.7}) {
    Bench<Vregisters> bench;
    Control& control = bench.control("s", {.stall = stall});
    control.write(4, 0x1122'3344);
    EXPECT_EQ(bench->value, 0x1122'3344);
    control.write(4, 0xaabb'ccdd, {.strobe = 0b0110});
    control.write(8, 0, {.expect = AxiResponse::kSlaveError});
    control.read(8, {.expect = AxiResponse::kDecodeError});
    EXPECT_EQ(control.read(4), 0x11bb'cc44);
    EXPECT_TRUE(refuses([&] { control.read(0x104); }, "does not fit"));
  }
}

TEST_F(BenchControl, EachCheckCatchesItsFault) {
  // In the order of the design's `fault`, from 1.
  const std::vector<std::string_view> checks{
      "axil.bvalid_reset", "axil.bvalid_stable", "axil.bvalid_early",
      "axil.bresp_stable", "axil.rvalid_reset",  "axil.rvalid_stable",
      "axil.rvalid_early", "axil.rdata_stable",  "axil.response"};
  std::uint8_t fault = 0;
  EXPECT_EQ(verdict_on(fault), "");
  for (const std::string_view check : checks)
    EXPECT_THAT(verdict_on(++fault), StartsWith(std::string(check)));
  EXPECT_EQ(Names(checks.begin(), checks.end()), checks_in({"axil."}));
}

TEST_F(BenchControl, StallsCatchASlaveThatLosesDataAheadOfItsAddress) {
  EXPECT_EQ(verdict_on(10, 0), "");
  EXPECT_THAT(verdict_on(10), AllOf(StartsWith("bench.timeout"),
                                    HasSubstr("the write at 0x4, which the slave has taken")));
}

TEST_F(BenchControl, GarbageCatchesASlaveThatReadsItsAddressLate) {
  EXPECT_THAT(verdict_on(11), StartsWith("axil.response"));
}

TEST_F(BenchControl, DataMayHave64Bits) {
  Bench<Vwide_registers> bench;
  Control& control = bench.control("s");
  control.write(4, 0x1122'3344'5566'7788);
  control.write(4, 0, {.strobe = 0x40});
  EXPECT_EQ(control.read(4), 0x1100'3344'5566'7788);
}

TEST_F(BenchControl, APollCountsTheCyclesOfItsReads) {
  Bench<Vregisters> bench({.timeout = 100});
  Control& control = bench.control("s");
  EXPECT_THAT(failure_of([&] { bench.run_until([&] { return control.read(4) != 0; }); }),
              StartsWith("bench.timeout at cycle 10"));
}

class BenchMemory : public OnABench {
 protected:
  /// Makes one handshake on a channel of the puppet's master.
  static void offer(Bench<Vpuppet>& bench, std::uint8_t& valid, const std::uint8_t& ready) {
    bench.run_for(1);
    valid = 1;
    bench.run_for(1);
    bench.run_until([&] { return ready != 0; });
    valid = 0;
  }
};

TEST_F(BenchMemory, ServesTheTestsMemory) {
  Bench<Vpuppet> bench;
  Memory& memory = bench.memory("axi", {.stall = 0.5, .latency = 50});
  memory.write(0x100, std::vector<std::uint8_t>{1, 2, 3, 4});
  bench->data = 9;
  offer(bench, bench->ar, bench->axi_arready);
  const Cycle asked_at = bench.now();
  bench.run_until([&] { return bench->axi_rvalid != 0; });
  EXPECT_GE(bench.now(), asked_at + 50);
  EXPECT_EQ(bench->axi_rdata, 0x0403'0201);
  bench->takes = 1;
  offer(bench, bench->aw, bench->axi_awready);
  offer(bench, bench->w, bench->axi_wready);
  bench.finish();
  std::array<std::uint8_t, 1> written{};
  memory.read(0x200, written);
  EXPECT_EQ(written[0], 9);
}

TEST_F(BenchMemory, AnIncompleteBurstIsLeftOver) {
  const auto after = [](bool ar, bool aw, bool w) {
    Bench<Vpuppet> bench;
    bench.memory("axi");
    if (ar) offer(bench, bench->ar, bench->axi_arready);
    if (aw) offer(bench, bench->aw, bench->axi_awready);
    if (w) offer(bench, bench->w, bench->axi_wready);
    return failure_of([&] { bench.finish(); });
  };
  EXPECT_THAT(after(true, false, false), HasSubstr("a read whose data"));
  EXPECT_THAT(after(false, true, false), HasSubstr("lacks 1 of its beats"));
  EXPECT_THAT(after(false, false, true), HasSubstr("data without an address"));
  EXPECT_THAT(after(false, true, true), HasSubstr("a write whose response"));

  Bench<Vpuppet> bench;
  bench.memory("axi", {.stall = 1});
  bench.run_for(1);
  bench->ar = 1;
  EXPECT_THAT(failure_of([&] { bench.finish(); }), HasSubstr("offered and not taken"));
}

}  // namespace
}  // namespace ubft
