// Packets through a bench's sources and sinks.
#include <Vpuppet.h>
#include <Vslice.h>
#include <Vwires.h>

#include "tests/sim/testbench/on_a_bench.hpp"

namespace ubft {
namespace {

using BenchStreams = OnABench;

TEST(Packet, IsEqualOnlyIfEveryBeatIs) {
  EXPECT_EQ((Packet{.user = {0, 0}}), Packet());
  EXPECT_EQ((Packet{.user = {1, 2, 2}}), (Packet{.user = {1, 2}}));
  for (const Packet& other :
       {Packet{.data = {0}}, Packet{.id = 1}, Packet{.dest = 1}, Packet{.user = {0, 1}}})
    EXPECT_NE(other, Packet());
}

TEST(Packet, PrintsItsBytesInOrder) {
  EXPECT_EQ(testing::PrintToString(Packet{{1, 2, 3, 4, 0xab}, 6, 7, {0x12, 0}}),
            "{id 6, dest 7, user 0x12 0, length 5: 01020304 ab}");
}

TEST_F(BenchStreams, PacketsKeepTheirSidebands) {
  Bench<Vwires> bench;
  Source& in = bench.source("s", {.stall = 0.3});
  Sink& out = bench.sink("m", {.stall = 0.3, .wait_for_valid = true});
  const Number wide(std::vector<std::uint8_t>{1, 0, 0, 0, 0, 0, 0, 0, 0x3f});
  std::vector<Packet> packets;
  for (std::size_t length = 0; length < 40; ++length) {
    Packet& packet = packets.emplace_back(bench.random_packet(length));
    packet.id = static_cast<std::uint32_t>(bench.random().below(16));
    packet.dest = static_cast<std::uint32_t>(bench.random().below(512));
    for (std::size_t at = 0; at < length; at += 3)
      packet.user.push_back(bench.random().one_of<Number>({0, 1, wide}));
    in.send(packet);
  }
  for (const Packet& packet : packets) EXPECT_EQ(out.receive(), packet);
}

TEST_F(BenchStreams, SidebandsAreOnThePinsBeatByBeat) {
  Bench<Vwires> bench;
  bench.source("s").send({.data = {1, 2, 3, 4, 5, 6, 7}, .id = 5, .dest = 300, .user = {1, 0}});
  Sink& out = bench.sink("m");
  std::vector<std::string> beats;
  bench.before_each_edge([&] {
    if (bench->m_TVALID == 0) return;
    beats.push_back(fmt::format("{:02x} {:03b} {} {} {} {}", bench->m_TDATA & 0xff, bench->m_TKEEP,
                                bench->m_TID, bench->m_TDEST, bench->m_TUSER[0], bench->m_TLAST));
  });
  out.receive();
  EXPECT_THAT(beats,
              testing::ElementsAre("01 111 5 300 1 0", "04 111 5 300 0 0", "07 001 5 300 0 1"));
}

TEST_F(BenchStreams, WithoutLastEachBeatIsAPacket) {
  Bench<Vwires> bench;
  bench.source("a").send({{0xbc, 0x0a, 0x23, 0x01}});
  Sink& out = bench.sink("b");
  EXPECT_EQ(out.receive(), (Packet{{0xbc, 0x0a}}));
  EXPECT_EQ(out.receive(), (Packet{{0x23, 0x01}}));
}

TEST_F(BenchStreams, APacketThatDoesNotFitIsRefused) {
  Bench<Vwires> bench;
  Source& full = bench.source("s");
  Source& plain = bench.source("a");
  EXPECT_TRUE(refuses([&] { full.send({.id = 16}); }, "4 bits of TID"));
  EXPECT_TRUE(refuses([&] { full.send({.dest = 512}); }, "9 bits of TDEST"));
  EXPECT_TRUE(refuses([&] { full.send({.data = {1}, .user = {1, 0}}); }, "2 values of TUSER"));
  EXPECT_TRUE(refuses([&] { plain.send({.data = {1, 2}, .user = {1}}); }, "0 bits of TUSER"));
  EXPECT_TRUE(refuses([&] { plain.send({{1, 2, 3}}); }, "no TKEEP"));
  EXPECT_TRUE(refuses([&] { plain.send({}); }, "no TKEEP"));
  EXPECT_TRUE(refuses([&] { plain.send({{0, 0x10}}); }, "12 bits of TDATA"));
}

TEST_F(BenchStreams, AWrongBusIsRefused) {
  Bench<Vwires> bench;
  bench.source("s");
  EXPECT_TRUE(refuses([&] { bench.source("S"); }, "already has"));
  EXPECT_TRUE(refuses([&] { bench.source("m"); }, "must be an input"));
  EXPECT_TRUE(refuses([&] { bench.sink("mm"); }, "did you mean"));
  EXPECT_TRUE(refuses([&] { bench.sink("m", {.stall = 30}); }, "from 0 to 1"));
  bench.run_for(1);
  EXPECT_TRUE(refuses([&] { bench.sink("m"); }, "before the clock first runs"));
}

TEST_F(BenchStreams, InterleavedPacketsAreSortedOut) {
  Bench<Vpuppet> bench;
  Sink& out = bench.sink("m");
  bench.run_for(1);
  bench->offers = 1;
  for (const int beat : {0, 1, 3, 2}) {
    bench->data = static_cast<std::uint8_t>(beat);
    bench->id = beat % 2 == 1;
    bench->last = beat > 1;
    bench.run_for(1);
  }
  bench->offers = 0;
  EXPECT_EQ(out.waiting(), 2);
  EXPECT_EQ(out.receive(), (Packet{.data = {1, 3}, .id = 1}));
  EXPECT_EQ(out.receive(), (Packet{.data = {0, 2}}));
}

TEST_F(BenchStreams, APausedSinkHoldsTheSourceUp) {
  Bench<Vwires> bench;
  Source& in = bench.source("s");
  Sink& out = bench.sink("m");
  out.pause();
  in.send({{1}});
  bench.run_for(20);
  EXPECT_FALSE(in.idle());
  out.resume();
  bench.run_for(1);
  EXPECT_TRUE(in.idle());
  EXPECT_EQ(out.receive(), Packet{{1}});
}

TEST_F(BenchStreams, AResetDropsOnlyThePacketThatIsUnderWay) {
  for (Cycle cycles = 2; cycles < 12; ++cycles) {
    Bench<Vslice> bench;
    Source& in = bench.source("s");
    Sink& out = bench.sink("m");
    in.send(bench.random_packet(100));
    const Packet second = bench.random_packet(9);
    in.send(second);
    bench.run_for(cycles);
    bench.reset();
    EXPECT_EQ(out.receive(), second) << cycles;
  }
}

TEST_F(BenchStreams, TheSeedDecidesTheStalls) {
  const auto cycles_with = [](std::uint64_t seed) {
    Bench<Vwires> bench({.seed = seed});
    bench.source("s", {.stall = 0.9}).send(bench.random_packet(3000));
    bench.sink("m").receive();
    return bench.now();
  };
  EXPECT_NEAR(static_cast<double>(cycles_with(1)), 10'000, 1000);
  EXPECT_EQ(cycles_with(1), cycles_with(1));
  EXPECT_NE(cycles_with(1), cycles_with(2));
}

}  // namespace
}  // namespace ubft
