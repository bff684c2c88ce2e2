// Masters that lack some of AXI4's pins, or have its optional ones.
#include <gtest/gtest.h>

#include "tests/sim/bus/axi_bench.hpp"
#include "tests/support/failures.hpp"

namespace ubft {
namespace {

using Flags = std::vector<bool>;

AxiBench bench_without(const AxiBench::Strip& strip, const AxiMemoryOptions& options = {}) {
  return AxiBench(options, 4, 1, strip);
}

void no_strobe(AxiPins& pins) { pins.w.strobe = {}; }
void no_last(AxiPins& pins) { pins.w.last = nullptr; }

TEST(AxiPins, AMasterMayOnlyRead) {
  AxiBench bench = bench_without([](AxiPins& pins) { pins = {.ar = pins.ar, .r = pins.r}; });
  bench.reset();
  bench.memory.write(0, Buffer(4, 7));
  bench.ar = {{.size = 2}};
  bench.run();
  EXPECT_EQ(bench.r.at(0).data, Buffer(4, 7));
}

TEST(AxiPins, AMasterMayOnlyWrite) {
  AxiBench bench = bench_without([](AxiPins& pins) { pins.ar = {}, pins.r = {}; });
  bench.reset();
  bench.aw = {{.size = 2}};
  bench.w = {kOnlyBeat};
  bench.run();
  EXPECT_EQ(contents(bench.memory, 0, 4), (Buffer{1, 2, 3, 4}));
  EXPECT_EQ(bench.b.size(), 1);
}

TEST(AxiPins, EachAbsentAddressPinTakesItsDefault) {
  using Address = AxiPins::Address;
  const auto taken = [](void (*strip)(Address&)) {
    AxiBench bench({}, 16, 1, [&](AxiPins& pins) { strip(pins.ar), strip(pins.aw); });
    bench.tick();
    offer(bench.pins.ar, {0x40, 5, 3, 1, BurstType::kFixed});
    offer(bench.pins.aw, {0x40, 5, 3, 1, BurstType::kFixed});
    const AxiTransfers moved = bench.tick();
    EXPECT_EQ(*moved.ar, *moved.aw);
    return *moved.ar;
  };
  using enum BurstType;
  EXPECT_EQ(taken([](Address& it) { it.id = {}; }), (AxiBurst{0x40, 0, 3, 1, kFixed}));
  EXPECT_EQ(taken([](Address& it) { it.len = nullptr; }), (AxiBurst{0x40, 5, 0, 1, kFixed}));
  EXPECT_EQ(taken([](Address& it) { it.size = nullptr; }), (AxiBurst{0x40, 5, 3, 4, kFixed}));
  EXPECT_EQ(taken([](Address& it) { it.burst = nullptr; }), (AxiBurst{0x40, 5, 3, 1, kIncrement}));
}

TEST(AxiPins, AMasterNeedsOnlyHandshakesAddressesAndData) {
  AxiBench bench = bench_without(
      [](AxiPins& pins) {
        pins = {{pins.ar.valid, pins.ar.ready, {}, pins.ar.address},
                {pins.r.valid, pins.r.ready, {}, pins.r.data},
                {pins.aw.valid, pins.aw.ready, {}, pins.aw.address},
                {pins.w.valid, pins.w.ready, pins.w.data},
                {pins.b.valid, pins.b.ready}};
      },
      {.stalls = {{.wait_for_valid = true}}});
  bench.w = {{.data = kOnlyBeat.data}};
  bench.run();
  bench.aw = {{.address = 8}};
  bench.run();
  bench.ar = {{.address = 8}};
  bench.run();
  EXPECT_EQ(bench.b.size(), 1);
  EXPECT_EQ(bench.r.at(0).data, (Buffer{1, 2, 3, 4}));
  EXPECT_TRUE(bench.reported_w.at(0).last);
  EXPECT_EQ(fired(bench.context), Names{});
}

TEST(AxiPins, WithoutStrobesABeatWritesEveryLaneThatItMayUse) {
  for (const bool data_first : {false, true}) {
    AxiBench bench = bench_without(no_strobe);
    bench.w = {{.data = {{1, 2, 3, 4}}}, {.data = {{5, 6, 7, 8}}, .last = true}};
    if (data_first) bench.run();
    bench.aw = {{.address = 1, .len = 1, .size = 1}};
    bench.run();
    EXPECT_EQ(contents(bench.memory, 0, 5), (Buffer{0, 2, 7, 8, 0}));
    EXPECT_EQ(each(bench.reported_w, &AxiWriteBeat::strobe),
              data_first ? (Numbers{0xf, 0xf}) : (Numbers{0b0010, 0b1100}));
    EXPECT_EQ(fired(bench.context), Names{});
  }
}

TEST(AxiPins, WithoutStrobesOnlyTheLanesOfABeatMustHold) {
  for (const std::size_t lane : {0U, 1U}) {
    AxiBench bench = bench_without(no_strobe, {.stalls = {{.probability = 1}}});
    bench.w = {kOnlyBeat};
    bench.run(3);
    bench.aw = {{.size = 0}};
    bench.run(3);
    bench.w.front().data.bytes[lane] = 9;
    bench.run(3);
    EXPECT_EQ(fired(bench.context), lane == 0 ? Names{"axi.wdata_stable"} : Names{});
  }
}

TEST(AxiPins, WithoutLastABurstEndsByItsLength) {
  for (const bool data_first : {false, true}) {
    AxiBench bench = bench_without(no_last);
    bench.w.assign(5, {.data = Bits<512>::ones(), .strobe = 0xf});
    if (data_first) bench.run();
    bench.aw = {{.id = 1, .size = 2}, {.address = 4, .id = 2, .len = 3, .size = 2}};
    bench.run();
    EXPECT_EQ(contents(bench.memory, 0, 20), Buffer(20, 0xff));
    EXPECT_EQ(each(bench.b, &Answer::id), (Numbers{1, 2}));
    EXPECT_EQ(each(bench.reported_w, &AxiWriteBeat::last),
              data_first ? Flags(5) : (Flags{true, false, false, false, true}));
    EXPECT_EQ(fired(bench.context), Names{});
  }
}

TEST(AxiPins, WithoutLastAStalledAddressAlreadyMarksTheLastBeat) {
  AxiBench bench = bench_without(no_last, {.outstanding = 0});
  bench.aw = {{.len = 1}};
  bench.w.resize(3);
  bench.run();
  EXPECT_EQ(each(bench.reported_w, &AxiWriteBeat::last), (Flags{false, true, false}));
}

TEST(AxiPins, TheSidebandsAreReportedWithTheirTransfers) {
  AxiBench bench;
  bench.tick();
  const AxiBurst burst{.lock = 1, .cache = 3, .prot = 2, .qos = 4, .region = 5, .user = ~6UL};
  offer(bench.pins.ar, burst);
  offer(bench.pins.aw, burst);
  offer(bench.pins.w, {.last = true, .user = 7});
  bench.wires.wuser.back() = 1;
  const AxiTransfers moved = bench.tick();
  EXPECT_EQ(*moved.ar, burst);
  EXPECT_EQ(*moved.aw, burst);
  EXPECT_EQ(moved.w->user, 7);
}

TEST(AxiPins, AnExclusiveAccessIsServedAsAPlainOne) {
  AxiBench bench;
  bench.ar = bench.aw = {{.size = 2, .lock = 1}};
  bench.w = {kOnlyBeat};
  bench.run();
  EXPECT_EQ(bench.r.at(0).response, AxiResponse::kOkay);
  EXPECT_EQ(bench.b.at(0).response, AxiResponse::kOkay);
  EXPECT_EQ(contents(bench.memory, 0, 4), (Buffer{1, 2, 3, 4}));
  EXPECT_EQ(fired(bench.context), Names{});
}

TEST(AxiPins, TheUserPinsOfAnswersAreZeroWhileValidAndGarbageWhileIdle) {
  AxiBench bench({.latency = 1});
  const AxiWires& wires = bench.wires;
  std::set<AxiWires::User> idle;
  bench.run(1);
  for (int i = 0; i < 20; ++i) {
    idle.insert({wires.ruser, wires.buser});
    read_and_write(bench, {0});
    bench.run(2);
    ASSERT_EQ(wires.m_rvalid & wires.m_bvalid, 1);
    EXPECT_EQ(wires.ruser, AxiWires::User{});
    EXPECT_EQ(wires.buser, AxiWires::User{});
    bench.run(1);
  }
  EXPECT_EQ(idle.size(), 40);
  for (const AxiWires::User& user : idle) EXPECT_EQ(user.back() >> AxiWires::kUserBits % 8, 0);
}

TEST(AxiPins, TheUserPinsOfAnswersChangeNoOtherGarbage) {
  const auto garbage = [](const AxiBench::Strip& strip) {
    AxiBench bench = bench_without(strip);
    read_and_write(bench, {0});
    bench.run();
    return std::tuple(bench.wires.m_rdata, bench.wires.m_bid, bench.wires.m_bresp);
  };
  EXPECT_EQ(garbage({}), garbage([](AxiPins& pins) { pins.r.user = pins.b.user = {}; }));
}

}  // namespace
}  // namespace ubft
