// The transactors on verilated designs, with their pins found by name.
#include "sim/bus/design_pins.hpp"

#include <Vhls_names.h>
#include <Vread_only.h>
#include <Vslice.h>
#include <Vtwo_lanes.h>

#include "sim/bus/axi_memory.hpp"
#include "sim/bus/stream.hpp"
#include "sim/kernel/verilator_session.hpp"
#include "tests/support/failures.hpp"
#include "tests/support/user_input.hpp"

namespace ubft {
namespace {

template <typename Design>
struct Rig {
  /// One cycle of the design and its transactors.
  void step(bool in_reset, auto&... transactors) {
    if (!in_reset) (transactors.drive(), ...);
    design.rst = in_reset ? 1 : 0;
    design.clk = 0;
    pins.eval();
    if (in_reset) {
      (transactors.sample_in_reset(), ...);
    } else {
      (transactors.sample(), ...);
    }
    design.clk = 1;
    pins.eval();
    context.next_cycle();
  }

  void run(int cycles, auto&... transactors) {
    for (int cycle = 0; cycle < 2 + cycles; ++cycle) step(cycle < 2, transactors...);
  }

  Context context;
  Scope scope{context};
  VerilatorSession session{PowerUp::kRandom, 1};
  Design design{&session.context()};
  DesignPins pins{design};
};

const std::vector<StallRule> kNeverReady{{.probability = 1}};

TEST(DesignPins, AMovingSidebandIsCaughtThoughTheTestNeverNamedIt) {
  for (const int mode : {0, 1}) {
    Rig<Vslice> rig;
    rig.design.mode = static_cast<Wire>(mode);
    StreamSource<Bits<32>> source(UBFT_PACKET_PINS(rig.design, s), rig.scope);
    StreamSink<Bits<32>> sink(UBFT_PACKET_PINS(rig.design, m), rig.scope, kNeverReady);
    source.send(Bits<32>{});
    rig.run(5, source, sink);
    EXPECT_EQ(fired(rig.context), mode == 0 ? Names{} : Names{"axis.tuser_stable"});
  }
}

TEST(DesignPins, ASecondResetInAStallIsNoFault) {
  Rig<Vslice> rig;
  rig.design.mode = 0;
  StreamSource<Bits<32>> source(rig.pins.stream("s"), rig.scope);
  StreamSink<Bits<32>> sink(rig.pins.stream("m"), rig.scope, {{.probability = 1, .until = 9}});
  source.send_packet(std::vector<std::uint8_t>(12, 1));
  source.send(Bits<32>{{2}});
  rig.run(5, source, sink);
  ASSERT_TRUE(sink.stalled());
  rig.run(2, source, sink);
  EXPECT_EQ(fired(rig.context), Names{});
  EXPECT_EQ(rig.design.m_tdata, 2) << "the rest of the first packet is dropped";
}

TEST(DesignPins, EachLaneOfFlattenedPortsIsJudgedByItself) {
  for (const std::string lane : {"m[0]", "m[1]"}) {
    Rig<Vtwo_lanes> rig;
    StreamSink<Bits<8>> sink(rig.pins.stream(lane), rig.scope, kNeverReady);
    rig.run(5, sink);
    EXPECT_EQ(fired(rig.context), lane == "m[0]" ? Names{} : Names{"axis.tdata_stable"});
  }
}

TEST(DesignPins, FlattenedPortsAreNotTakenForOneStream) {
  Rig<Vtwo_lanes> rig;
  EXPECT_TRUE(refuses([&] { UBFT_STREAM_PINS(rig.design, m); }, R"(name one, as in "m[0]")"));
}

TEST(DesignPins, AWordOfAnotherWidthIsRefused) {
  Rig<Vslice> rig;
  const StreamPins pins = UBFT_STREAM_PINS(rig.design, m);
  EXPECT_THROW(StreamMonitor<Bits<8>>(pins, rig.scope), std::invalid_argument);
  EXPECT_THROW(StreamMonitor<Bits<24>>(pins, rig.scope), std::invalid_argument);
  EXPECT_THROW(StreamMonitor<Bits<31>>(pins, rig.scope), std::invalid_argument);
}

TEST(DesignPins, NamesMatchInEitherCase) {
  Rig<Vhls_names> rig;
  const StreamPins pins = UBFT_STREAM_PINS(rig.design, in_r);
  EXPECT_EQ(pins.valid, &rig.design.in_r_TVALID);
  EXPECT_TRUE(refuses([&] { rig.pins.stream("in"); }, R"(did you mean "in_r_TVALID")"));
}

TEST(DesignPins, AMasterThatOnlyReadsIsServed) {
  Rig<Vread_only> rig;
  Memory memory;
  AxiMemory slave(UBFT_AXI_PINS(rig.design, m, 1), memory, rig.scope);
  slave.drive();
  rig.pins.eval();
  EXPECT_FALSE(slave.sample().any());
  EXPECT_EQ(rig.design.m_arready, 1);
}

}  // namespace
}  // namespace ubft
