// Tests a design that has nothing to do with uBFT. The bench also fails the test for a broken bus
// rule, a hang, or a beat too many.
#include <Vaxis_fifo.h>

#include "sim/testbench/bench.hpp"

/// Its parameters are the chances that the source and the sink stall in a cycle.
using AxisFifo = testing::TestWithParam<std::tuple<double, double>>;

TEST_P(AxisFifo, PacketsComeOutAsTheyWentIn) {
  ubft::Bench<Vaxis_fifo> bench;
  auto& in = bench.source("s_axis", {.stall = std::get<0>(GetParam())});
  auto& out = bench.sink("m_axis", {.stall = std::get<1>(GetParam())});

  std::vector<ubft::Packet> packets;
  // Around one beat, two beats and the FIFO's depth.
  for (const std::size_t length : {0U, 1U, 63U, 64U, 65U, 127U, 128U, 129U, 1023U, 1024U, 1025U})
    packets.push_back(bench.random_packet(length));

  for (const ubft::Packet& packet : packets) in.send(packet);
  for (const ubft::Packet& packet : packets) EXPECT_EQ(out.receive(), packet);
}

INSTANTIATE_TEST_SUITE_P(Stalls, AxisFifo,
                         testing::Combine(testing::Values(0.0, 0.3, 0.9),
                                          testing::Values(0.0, 0.3, 0.9)));
