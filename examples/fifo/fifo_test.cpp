// Tests a design that has nothing to do with uBFT, with the stream transactors alone.
#include <Vaxis_fifo.h>
#include <gtest/gtest.h>

#include <tuple>
#include <utility>
#include <vector>

#include "sim/bus/stream.hpp"
#include "sim/kernel/verilator_session.hpp"

namespace {

using Word = ubft::Bits<512>;
using Packet = std::vector<std::uint8_t>;

constexpr std::uint64_t kSeed = 1;

/// Its parameters are the chances that the source and the sink stall in a cycle.
class AxisFifo : public testing::TestWithParam<std::tuple<double, double>> {
 protected:
  AxisFifo() {
    fifo.rst_n = 0;
    settle();
    clock();
    fifo.rst_n = 1;
  }

  void step() {
    source.drive();
    sink.drive();
    settle();
    source.sample();
    if (const auto* beat = sink.sample()) receive(*beat);
    clock();
  }

  void settle() {
    fifo.clk = 0;
    fifo.eval();
  }

  void clock() {
    fifo.clk = 1;
    fifo.eval();
    context.next_cycle();
  }

  void receive(const ubft::Beat<Word>& beat) {
    for (std::size_t i = 0; i < Word::kBytes; ++i) {
      if (beat.keep.bit(i)) unfinished.push_back(beat.data.bytes[i]);
    }
    if (beat.last) received.push_back(std::exchange(unfinished, {}));
  }

  ubft::Context context{kSeed};
  ubft::VerilatorSession session{ubft::PowerUp::kRandom, kSeed};
  Vaxis_fifo fifo{&session.context()};
  ubft::StreamSource<Word> source{UBFT_PACKET_PINS(fifo, s_axis),
                                  ubft::Scope(context, "s_axis"),
                                  {{.probability = std::get<0>(GetParam())}}};
  ubft::StreamSink<Word> sink{UBFT_PACKET_PINS(fifo, m_axis),
                              ubft::Scope(context, "m_axis"),
                              {{.probability = std::get<1>(GetParam())}}};
  std::vector<Packet> received;
  Packet unfinished;
};

TEST_P(AxisFifo, PacketsComeOutAsTheyWentIn) {
  ubft::Random random(kSeed, "packets");
  std::vector<Packet> sent;
  // Around one beat, two beats and the FIFO's depth.
  for (const std::size_t length : {0U, 1U, 63U, 64U, 65U, 127U, 128U, 129U, 1023U, 1024U, 1025U}) {
    random.fill(sent.emplace_back(length));
    source.send_packet(sent.back());
  }

  // Far longer than they need, so that a beat too many would show.
  while (context.now() < 2000) step();

  EXPECT_EQ(received, sent);
  EXPECT_TRUE(source.idle());
  EXPECT_TRUE(unfinished.empty());
  EXPECT_FALSE(fifo.m_axis_tvalid);
  // The transactors have checked the bus rules in every cycle.
  for (const ubft::Failure& failure : context.failures()) ADD_FAILURE() << describe(failure);
}

INSTANTIATE_TEST_SUITE_P(Stalls, AxisFifo,
                         testing::Combine(testing::Values(0.0, 0.3, 0.9),
                                          testing::Values(0.0, 0.3, 0.9)));

}  // namespace
