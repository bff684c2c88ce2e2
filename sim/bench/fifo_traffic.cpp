#include "sim/bench/fifo_traffic.hpp"

#include <Vubft_bench_fifo.h>

#include "models/base/error.hpp"
#include "models/io/files.hpp"
#include "sim/bus/stream.hpp"
#include "sim/kernel/verilator_session.hpp"

namespace ubft::bench {
namespace {

using Word = Bits<512>;
using Model = Vubft_bench_fifo;

constexpr std::uint64_t kSeed = 1;
constexpr std::size_t kPackets = 3000;
constexpr std::size_t kLongestPacket = 1500;
constexpr double kStallProbability = 0.2;
constexpr Cycle kMostCycles = 100 * kPackets;

void set_clock(Model& model, Wire level) {
  model.clk = level;
  model.eval();
}

}  // namespace

FifoTraffic::FifoTraffic() {
  Random random(kSeed, "packets");
  while (packets_.size() < kPackets) {
    random.fill(packets_.emplace_back(1 + random.below(kLongestPacket)));
  }
}

template <typename Watch>
Cycle FifoTraffic::play(Watch watch) const {
  Context context(kSeed);
  VerilatorSession session(PowerUp::kRandom, kSeed);
  Model model(&session.context());
  const std::vector<StallRule> stalls{{.probability = kStallProbability}};
  StreamSource<Word> source(UBFT_PACKET_PINS(model, s_axis), Scope(context, "s_axis"), stalls);
  StreamSink<Word> sink(UBFT_PACKET_PINS(model, m_axis), Scope(context, "m_axis"), stalls);
  model.rst_n = 0;
  set_clock(model, 0);
  set_clock(model, 1);
  model.rst_n = 1;

  Fifo<Beat<Word>> inside;
  auto packet = packets_.begin();
  while (packet != packets_.end() || !source.idle() || !inside.empty()) {
    if (context.now() == kMostCycles) throw CheckFailed("the FIFO is stuck");
    if (source.idle() && packet != packets_.end()) source.send_packet(*packet++);
    source.drive();
    sink.drive();
    set_clock(model, 0);
    const Beat<Word>* entering = source.sample();
    if (entering != nullptr) inside.push(*entering);
    if (const Beat<Word>* leaving = sink.sample()) {
      if (inside.empty() || *leaving != inside.front()) throw CheckFailed("a wrong beat came out");
      inside.pop();
    }
    watch(model, entering);
    set_clock(model, 1);
    context.next_cycle();
  }
  if (context.failed()) throw CheckFailed(describe(context.failures().front()));
  return context.now();
}

Cycle FifoTraffic::run() const {
  return play([](const Model&, const Beat<Word>*) {});
}

Cycle FifoTraffic::write(const std::filesystem::path& folder) const {
  OutputFile beats(folder / "beats");
  OutputFile handshakes(folder / "handshakes");
  const Cycle cycles = play([&](const Model& model, const Beat<Word>* beat) {
    handshakes.write(fmt::format("{:d}{:d}\n", model.s_axis_tvalid, model.m_axis_tready));
    if (beat == nullptr) return;
    beats.write(fmt::format("{} {} {:d}\n", to_hex(beat->data.bytes), to_hex(beat->keep.bytes),
                            beat->last));
  });
  beats.commit();
  handshakes.commit();
  return cycles;
}

}  // namespace ubft::bench
