// A user's program, written against the public headers of release 0.1.0. It must build and pass as
// it is.
#include <Vaxis_fifo.h>
#include <gtest/gtest.h>

#include "models/base/bits.hpp"
#include "models/base/context.hpp"
#include "models/words.hpp"
#include "sim/bus/axi_memory.hpp"
#include "sim/bus/pins.hpp"
#include "sim/bus/stalls.hpp"
#include "sim/bus/stream.hpp"
#include "sim/checkers/observer.hpp"
#include "sim/cluster/cluster.hpp"
#include "sim/cluster/options.hpp"
#include "sim/cluster/replica.hpp"
#include "sim/core/verilator_session.hpp"
#include "sim/scenario/result.hpp"
#include "sim/scenario/run.hpp"
#include "sim/scenario/scenario.hpp"

namespace {

struct Counter : ubft::Observer {
  [[nodiscard]] bool watches(ubft::Port /*port*/) const override { return true; }
  void on_transfer(const ubft::Transfer& transfer) override {
    ++beats.at(static_cast<std::size_t>(transfer.port));
    if (ubft::name_of(transfer.port) == "output") last = ubft::Decision::unpack(transfer.data);
    if (transfer.port == ubft::Port::kTxMeta && transfer.last && transfer.keep.size() == 4)
      bytes_asked += ubft::Meta::unpack(transfer.data).len;
  }
  void on_memory(ubft::Cycle /*cycle*/, int /*replica*/, const ubft::AxiTransfers& moved) override {
    if (moved.ar != nullptr) reads += moved.ar->beats();
  }

  std::array<int, ubft::kPortNames.size()> beats{};
  ubft::Decision last;
  std::uint64_t bytes_asked = 0;
  std::uint64_t reads = 0;
};

TEST(Release010Program, DrivesACluster) {
  Counter counter;
  ubft::Cluster cluster({.replicas = 3,
                         .seed = 2,
                         .profile = ubft::Profile::load("generic-100g"),
                         .power_up = ubft::PowerUp::kOne,
                         .first_k = 5,
                         .stalls = {{1, ubft::Port::kOutput, {.probability = 0.5}}},
                         .faults = {{.kind = ubft::LinkFault::Kind::kDelay, .delay = 1000}},
                         .waivers = {{"decision.right_port", "to name one"}},
                         .engine = ubft::Engine::kNative,
                         .core = {.tail = 16}});
  cluster.subscribe(counter);
  ubft::Replica& follower = cluster.replica(1);
  follower.propose(42, 7);
  cluster.run_until_decided(1);
  cluster.add({.replica = 0, .values = {43}});
  while (!cluster.settled() && !cluster.stopped()) cluster.step();
  cluster.run_for(10);
  cluster.finish(1000);

  EXPECT_EQ(follower.output(), (std::vector<ubft::Decision>{{.k = 5, .m = 42}}));
  EXPECT_EQ(follower.remote_updates(), (std::vector<ubft::Decision>{{.k = 6, .m = 43}}));
  EXPECT_EQ(follower.kvstore().applied(), 2);
  EXPECT_GT(follower.memory().bytes_allocated(), 0);
  EXPECT_FALSE(follower.status().left_behind);
  EXPECT_EQ(counter.last, (ubft::Decision{6, 43}));
  EXPECT_GT(counter.bytes_asked, 0);
  EXPECT_GT(counter.reads, 0);
  EXPECT_TRUE(cluster.failures().empty());
  EXPECT_TRUE(cluster.is_correct(2));
  EXPECT_EQ(cluster.view(), 0);
  EXPECT_EQ(cluster.progress().decided(), 2);
  EXPECT_EQ(cluster.statistics().first_rounds().size(), 2);
  EXPECT_GT(cluster.network().counters().packets, 0);
  EXPECT_EQ(cluster.digest().size(), 16);
  EXPECT_GT(cluster.handshakes(), 0);
}

TEST(Release010Program, RunsAScenario) {
  ubft::Scenario scenario = ubft::Scenario::parse("load = [{replica = 0, values = [1, 2]}]");
  scenario.expect.order = {1, 2};
  Counter counter;
  const ubft::Result result = ubft::run(scenario, {.ports = true, .observers = {&counter}});
  EXPECT_TRUE(result.passed());
  EXPECT_EQ(result.decisions, 2);
  EXPECT_GT(result.latency_us->p99, 0);
  EXPECT_FALSE(result.ports->ports.empty());
  EXPECT_EQ(counter.beats.at(static_cast<std::size_t>(ubft::Port::kRemoteUpdate)), 4);
  EXPECT_NE(to_json(scenario, result).find(result.digest), std::string::npos);
  EXPECT_TRUE(to_summary(scenario, result, false).ends_with("PASS\n"));
  EXPECT_EQ(ubft::run_to_pass(ubft::Scenario::parse(scenario.to_toml())).digest, result.digest);
}

TEST(Release010Program, DrivesAStreamOfItsOwnDesign) {
  using Word = ubft::Bits<512>;
  ubft::Context context(3);
  ubft::VerilatorSession session(ubft::PowerUp::kRandom, context.seed());
  Vaxis_fifo fifo(&session.context());
  const ubft::StreamPins in = UBFT_PACKET_PINS(fifo, s_axis);
  ubft::StreamSource<Word> source(in, ubft::Scope(context, "in"), {{.pattern = "10"}});
  ubft::StreamSink<Word> sink(UBFT_PACKET_PINS(fifo, m_axis), ubft::Scope(context, "out"));
  ubft::StreamMonitor<Word> monitor(UBFT_STREAM_PINS(fifo, m_axis), ubft::Scope(context));
  const auto set_clock = [&](ubft::Wire level) {
    fifo.clk = level;
    fifo.eval();
  };
  fifo.rst_n = 0;
  set_clock(0);
  set_clock(1);
  fifo.rst_n = 1;

  source.send(Word::ones());
  source.send(ubft::Beat<Word>{.data = {{5}}, .keep = {{1}}, .last = false});
  source.send_packet(std::vector<std::uint8_t>{6, 7});
  std::vector<int> first_bytes;
  for (; context.now() < 20; context.next_cycle()) {
    source.drive();
    sink.drive(true);
    set_clock(0);
    source.sample();
    const bool moves = monitor.sample() != nullptr;
    if (const ubft::Beat<Word>* beat = sink.sample(); beat != nullptr && moves) {
      const auto& [data, keep, last] = *beat;
      first_bytes.push_back(beat->kept_data().bytes[0] + (last && keep.bit(0) ? 100 : 0));
    }
    set_clock(1);
    session.report_to(ubft::Scope(context));
  }
  EXPECT_EQ(first_bytes, (std::vector{355, 5, 106}));
  EXPECT_TRUE(source.idle());
  EXPECT_FALSE(context.failed());
}

/// The pins of a model that its owner verilated without our help.
struct Master {
  ubft::Wire m_arvalid, m_arready, m_awvalid, m_awready, m_wvalid, m_wready, m_wlast;
  ubft::Wire m_rvalid, m_rready, m_rlast, m_bvalid, m_bready;
  std::uint8_t m_arid, m_arlen, m_arsize, m_arburst, m_rid, m_rresp;
  std::uint8_t m_awid, m_awlen, m_awsize, m_awburst, m_bid, m_bresp, m_wstrb;
  std::uint32_t m_araddr, m_awaddr, m_rdata, m_wdata;
};

TEST(Release010Program, AnswersAMastersRead) {
  ubft::Context context;
  ubft::Memory memory;
  memory.write(8, ubft::Proposal{.value = 99}.pack().bytes);
  Master master{.m_rready = 1, .m_arsize = 2, .m_arburst = 1, .m_araddr = 8};
  ubft::AxiMemory slave(UBFT_AXI_PINS(master, m, 4), memory, ubft::Scope(context), {.latency = 2});
  std::vector<std::uint32_t> words;
  for (; context.now() < 10; context.next_cycle()) {
    master.m_arvalid = context.now() == 1 ? 1 : 0;
    slave.drive();
    if (slave.sample().r != nullptr) words.push_back(master.m_rdata);
  }
  EXPECT_EQ(words, std::vector<std::uint32_t>{99});
  EXPECT_FALSE(context.failed());
}

}  // namespace
