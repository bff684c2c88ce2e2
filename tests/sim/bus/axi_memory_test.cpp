#include <gtest/gtest.h>

#include <set>

#include "tests/sim/bus/axi_bench.hpp"
#include "tests/support/failures.hpp"

namespace ubft {
namespace {

using Responses = std::vector<AxiResponse>;

/// A burst, and the bytes that AXI4 gives each of its beats.
struct Shape {
  struct Span {
    std::uint64_t address;
    unsigned length;
  };

  const char* name;
  std::size_t bus_bytes;
  std::uint8_t size;
  BurstType type;
  std::vector<Span> beats;

  [[nodiscard]] AxiBurst burst() const {
    return {beats[0].address, 9, static_cast<std::uint8_t>(beats.size() - 1), size, type};
  }
};

std::vector<Shape> shapes() {
  using enum BurstType;
  Shape longest{"Longest", 4, 2, kIncrement, {}};
  for (unsigned i = 0; i < 256; ++i) longest.beats.push_back({4 * i, 4});
  return {longest,
          {"Single", 4, 2, kIncrement, {{0x100, 4}}},
          {"UpToAPageBoundary", 4, 2, kIncrement, {{0xff8, 4}, {0xffc, 4}}},
          {"Unaligned", 4, 2, kIncrement, {{0x101, 3}, {0x104, 4}}},
          {"Narrow", 4, 0, kIncrement, {{0x102, 1}, {0x103, 1}, {0x104, 1}}},
          {"NarrowUnaligned", 4, 1, kIncrement, {{0x101, 1}, {0x102, 2}, {0x104, 2}}},
          {"Wrap", 4, 2, kWrap, {{0x108, 4}, {0x10c, 4}, {0x100, 4}, {0x104, 4}}},
          {"WrapWithinOneWord", 4, 0, kWrap, {{0x103, 1}, {0x102, 1}}},
          {"Fixed", 4, 2, kFixed, {{0x104, 4}, {0x104, 4}, {0x104, 4}}},
          {"FixedUnaligned", 4, 2, kFixed, {{0x105, 3}, {0x105, 3}}},
          {"Wide", 64, 6, kIncrement, {{0x100, 64}, {0x140, 64}}},
          {"WideUnaligned", 64, 6, kIncrement, {{0x13f, 1}, {0x140, 64}}},
          {"WideBusNarrowBeats", 64, 4, kIncrement, {{0x124, 12}, {0x130, 16}, {0x140, 16}}},
          {"WideWrapAtTheRegionsEnd", 64, 6, kWrap, {{0x1fc0, 64}, {0x1f80, 64}}},
          {"WideFixed", 64, 3, kFixed, {{0x138, 8}, {0x138, 8}}}};
}

/// The flag adds stalls on all five channels.
class AxiBurstShape : public testing::TestWithParam<std::tuple<Shape, bool>> {
 protected:
  AxiBurstShape() { bench.memory.write(0, image); }

  static std::vector<StallRule> stalls() {
    if (!std::get<bool>(GetParam())) return {};
    return {{.probability = 0.4, .wait_for_valid = true}};
  }

  void run() {
    Stalls master(stalls(), Random(1, "master"));
    for (Cycle now = 0; now < 100 + 10 * shape.beats.size(); ++now) {
      bench.wires.m_rready = master.hold(now) ? 0 : 1;
      bench.wires.m_bready = master.hold(now) ? 0 : 1;
      bench.run(1);
    }
    EXPECT_EQ(fired(bench.context), Names{});
  }

  Shape shape = std::get<Shape>(GetParam());
  Buffer image = seeded_bytes(AxiBench::kRegionBytes);
  AxiBench bench{{.stalls = stalls()}, shape.bus_bytes};
};

INSTANTIATE_TEST_SUITE_P(Legal, AxiBurstShape,
                         testing::Combine(testing::ValuesIn(shapes()), testing::Bool()),
                         [](const auto& test) {
                           return std::string(std::get<Shape>(test.param).name) +
                                  (std::get<bool>(test.param) ? "Stalled" : "");
                         });

TEST_P(AxiBurstShape, AReadPutsEachBeatOnItsLanes) {
  bench.ar = {shape.burst()};
  run();
  ASSERT_EQ(bench.r.size(), shape.beats.size());
  for (std::size_t i = 0; i < shape.beats.size(); ++i) {
    const auto [address, length] = shape.beats[i];
    EXPECT_EQ(copy_of(Bytes(bench.r[i].data).subspan(address % shape.bus_bytes, length)),
              copy_of(Bytes(image).subspan(address, length)));
    EXPECT_EQ(bench.r[i].last, i + 1 == shape.beats.size());
    EXPECT_EQ(bench.r[i].response, AxiResponse::kOkay);
  }
}

TEST_P(AxiBurstShape, AWriteChangesItsBytesAndNoOthers) {
  Random random(1, "data");
  bench.aw = {shape.burst()};
  for (const auto [address, length] : shape.beats) {
    const std::size_t lane = address % shape.bus_bytes;
    AxiWriteBeat& beat = bench.w.emplace_back(AxiWriteBeat{.strobe = low_bits(length) << lane});
    random.fill(beat.data.bytes);
    std::copy_n(&beat.data.bytes[lane], length, &image[address]);
  }
  bench.w.back().last = true;
  run();
  EXPECT_EQ(contents(bench.memory, 0, image.size()), image);
  EXPECT_EQ(each(bench.b, &Answer::response), Responses{AxiResponse::kOkay});
}

TEST(AxiMemory, WritesOnlyStrobedBytes) {
  for (const std::uint64_t strobe : Numbers{0, 0b0101, 0x8000'00ff'f000'0001, UINT64_MAX}) {
    AxiBench bench({}, 64);
    Buffer expected = seeded_bytes(64);
    bench.memory.write(0, expected);
    bench.aw = {{.size = 6}};
    bench.w = {{.strobe = strobe, .last = true}};
    bench.run();
    for (std::size_t i = 0; i < 64; ++i) {
      if ((strobe >> i & 1) != 0) expected[i] = 0;
    }
    EXPECT_EQ(contents(bench.memory, 0, 64), expected);
    EXPECT_EQ(bench.b.size(), 1);
  }
}

TEST(AxiMemory, AnswersInOrderWithEachBurstsId) {
  AxiBench bench;
  const Numbers ids{15, 0, 7, 7};
  read_and_write(bench, ids);
  bench.run();
  EXPECT_EQ(each(bench.r, &Answer::id), ids);
  EXPECT_EQ(each(bench.b, &Answer::id), ids);
}

TEST(AxiMemory, AnswersItsLatencyAfterTheReadAddressOrTheLastWriteBeat) {
  for (const Cycle latency : {1U, 32U}) {
    AxiBench bench({.latency = latency});
    bench.ar = {{.len = 1}, {}};
    bench.aw = {{.len = 1}};
    bench.w = {{}, {.last = true}};
    bench.run();
    EXPECT_EQ(each(bench.r, &Answer::cycle), (Numbers{1 + latency, 2 + latency, 3 + latency}));
    EXPECT_EQ(each(bench.b, &Answer::cycle), Numbers{2 + latency});
  }
}

TEST(AxiMemory, AReadReturnsWhatMemoryHeldAtItsAddressHandshake) {
  AxiBench bench;
  bench.memory.write(0, Buffer(4, 1));
  bench.ar = {{.size = 2}};
  bench.run(2);
  bench.memory.write(0, Buffer(4, 2));
  bench.run();
  EXPECT_EQ(bench.r.at(0).data, Buffer(4, 1));
}

TEST(AxiMemory, TakesSixteenWriteBeatsAheadOfTheirAddress) {
  AxiBench bench;
  bench.w.assign(20, {.data = Bits<512>::ones(), .strobe = 0xf});
  bench.w.back().last = true;
  bench.run();
  EXPECT_EQ(bench.w.size(), 4);
  EXPECT_TRUE(bench.b.empty());
  bench.aw = {{.len = 19, .size = 2}};
  bench.run();
  EXPECT_EQ(contents(bench.memory, 0, 80), Buffer(80, 0xff));
  EXPECT_EQ(bench.b.size(), 1);
  EXPECT_EQ(fired(bench.context), Names{});
}

TEST(AxiMemory, TakesNoMoreBurstsThanMayBeOutstanding) {
  AxiBench bench({.latency = 1, .outstanding = 2});
  const Numbers ids{1, 2, 3, 4, 5};
  read_and_write(bench, ids);
  bench.wires.m_rready = bench.wires.m_bready = 0;
  bench.run();
  EXPECT_EQ(bench.ar.size(), 3);
  EXPECT_EQ(bench.aw.size(), 3);
  bench.wires.m_rready = bench.wires.m_bready = 1;
  bench.run();
  EXPECT_EQ(each(bench.r, &Answer::id), ids);
  EXPECT_EQ(each(bench.b, &Answer::id), ids);
}

TEST(AxiMemory, AStallDelaysRequestsAndAnswers) {
  AxiBench bench({.latency = 5, .stalls = {{.pattern = "1111111110"}}});
  read_and_write(bench, {1});
  bench.run(9);
  EXPECT_EQ(bench.ar.size() + bench.aw.size() + bench.w.size(), 3);
  bench.run();
  EXPECT_EQ(each(bench.r, &Answer::cycle), Numbers{19});
  EXPECT_EQ(each(bench.b, &Answer::cycle), Numbers{19});
}

TEST(AxiMemory, AStallDoesNotWithdrawAnAnswerOnOffer) {
  AxiBench bench({.latency = 1, .stalls = {{.probability = 1, .at = 5}}});
  read_and_write(bench, {3});
  bench.wires.m_rready = bench.wires.m_bready = 0;
  bench.run();
  bench.wires.m_rready = bench.wires.m_bready = 1;
  bench.run(1);
  EXPECT_EQ(each(bench.r, &Answer::id), Numbers{3});
  EXPECT_EQ(each(bench.b, &Answer::id), Numbers{3});
}

void expect_both_fail(AxiBench& bench, std::uint64_t address, AxiResponse response) {
  read_and_write(bench, {1}, address);
  bench.run();
  EXPECT_EQ(each(bench.r, &Answer::response), Responses{response});
  EXPECT_EQ(each(bench.b, &Answer::response), Responses{response});
  EXPECT_NE(bench.r.at(0).data, Buffer(4));
  EXPECT_EQ(bench.memory.bytes_allocated(), 0);
}

TEST(AxiMemory, ASlaveErrorReadsGarbageWritesNothingAndBreaksNoRule) {
  AxiBench bench({.error_probability = 1});
  expect_both_fail(bench, 0, AxiResponse::kSlaveError);
  EXPECT_EQ(fired(bench.context), Names{});
}

TEST(AxiMemory, ABurstOutsideTheRegionsOrTheMemoryGetsADecodeError) {
  for (const std::uint64_t address : {AxiBench::kRegionBytes, Memory::kAddressSpace, ~3UL}) {
    AxiBench bench;
    expect_both_fail(bench, address, AxiResponse::kDecodeError);
    EXPECT_EQ(bench.context.times_broken("axi.address_in_range"), 2);
  }
}

TEST(AxiMemory, ErrorsFollowTheSeed) {
  const auto responses = [](std::uint64_t seed) {
    AxiBench bench({.error_probability = 0.5}, 4, seed);
    bench.ar.resize(30);
    bench.run();
    return each(bench.r, &Answer::response);
  };
  EXPECT_EQ(responses(1), responses(1));
  EXPECT_NE(responses(1), responses(2));
}

TEST(AxiMemory, UnusedLanesCarryGarbage) {
  AxiBench bench({}, 64);
  bench.ar = {{.size = 0}};
  bench.run();
  EXPECT_EQ(bench.r.at(0).data[0], 0);
  EXPECT_NE(bench.r.at(0).data, Buffer(64));
}

TEST(AxiMemory, IdlePinsCarryGarbageWithinTheirWidth) {
  AxiBench bench({.latency = 1});
  const AxiWires& wires = bench.wires;
  std::set<AxiWires::Data> data;
  std::set<std::pair<const std::uint8_t*, int>> others;
  for (int i = 0; i < 200; ++i) {
    read_and_write(bench, {0});
    bench.run(4);
    ASSERT_EQ(wires.m_rvalid | wires.m_bvalid, 0);
    data.insert(wires.m_rdata);
    for (const auto* pin :
         {&wires.m_rid, &wires.m_rresp, &wires.m_rlast, &wires.m_bid, &wires.m_bresp}) {
      others.emplace(pin, *pin);
    }
  }
  EXPECT_EQ(data.size(), 200);
  EXPECT_EQ(others.size(), 16 + 4 + 2 + 16 + 4);  // every value of each pin, and no other
}

TEST(AxiMemory, ReportsTheHandshakesOfEachCycle) {
  AxiBench bench({.latency = 1});
  EXPECT_FALSE(bench.tick().any());
  const AxiBurst burst{.address = 8, .id = 5, .size = 2};
  offer(bench.pins.ar, burst);
  offer(bench.pins.aw, burst);
  offer(bench.pins.w, {.data = kOnlyBeat.data, .strobe = 0b0110, .last = true});
  const AxiTransfers asked = bench.tick();
  ASSERT_TRUE(asked.ar && asked.aw && asked.w && !asked.r && !asked.b);
  EXPECT_TRUE(*asked.ar == burst && *asked.aw == burst);
  EXPECT_TRUE((asked.w->data == Bits<512>{{0, 2, 3, 0}}));
  const AxiTransfers answered = bench.tick();
  ASSERT_TRUE(answered.r && answered.b);
  EXPECT_EQ(answered.r->id, 5);
  EXPECT_EQ(answered.b->id, 5);
}

TEST(AxiMemory, RefusesABusOfAnUnsupportedWidth) {
  for (const std::size_t bytes : {2U, 12U}) {
    EXPECT_THROW(AxiBench({}, bytes), std::invalid_argument);
  }
}

}  // namespace
}  // namespace ubft
