// The reliable connection under loss, and what it costs on the wire.
#include <rapidcheck.h>

#include <map>
#include <set>

#include "models/roce/fabric.hpp"
#include "tests/models/roce_fixture.hpp"

namespace ubft {
namespace {

using roce::Opcode;
using roce::Syndrome;
using Ints = std::vector<int>;
using Kind = LinkFault::Kind;

constexpr std::uint32_t kMtu = 256;

/// Nodes 0 and 1 of a `generic-100g` network with small packets, every one of which is noted.
class Recovery : public RoceFixture {
 public:
  struct Sent {
    Picoseconds time;
    Opcode opcode;
    Syndrome syndrome;
    std::uint32_t psn;
    std::size_t wire_bytes;
  };

  Recovery() {
    profile = Profile::load("generic-100g");
    profile.mtu = kMtu;
  }

  /// Loses whatever node `from` sends in that time.
  void lose(int from, Picoseconds at, Picoseconds until) {
    faults.push_back({.from = from, .at = at, .until = until});
  }

  void start() {
    network().tap([this](const roce::Departure& it) {
      const roce::Packet& packet = it.packet;
      sent[it.from].push_back(
          {it.time, packet.opcode, packet.syndrome, packet.psn, packet.wire_bytes()});
    });
  }

  void write(std::size_t length, std::uint64_t offset = 0) {
    memory(0).write(kLocal + offset, seeded_bytes(length, offset));
    request({0, 1}, Meta::kWrite, kLocal + offset, kRemote + offset, length);
  }

  void read(std::size_t length, std::uint64_t offset = 0) {
    memory(1).write(kRemote + offset, seeded_bytes(length, offset));
    request({0, 1}, Meta::kRead, kLocal + offset, kRemote + offset, length);
  }

  bool buffers_match(std::size_t length) {
    return contents(memory(0), kLocal, length) == contents(memory(1), kRemote, length);
  }

  template <typename Field>
  Ints each(int node, Field Sent::*field) {
    Ints values;
    for (const Sent& packet : sent[node]) values.push_back(static_cast<int>(packet.*field));
    return values;
  }

  std::map<int, std::vector<Sent>> sent;
};

TEST_F(Recovery, AWriteIsCutAtTheMtuAndPaysForItsHeaders) {
  start();
  write(2 * kMtu + 1);
  write(4, 1024);
  settle();
  EXPECT_EQ(each(0, &Sent::opcode), (Ints{0x06, 0x07, 0x08, 0x0a}));
  EXPECT_EQ(each(0, &Sent::wire_bytes), (Ints{82 + 16 + 256, 82 + 256, 82 + 4, 82 + 16 + 4}));
  EXPECT_EQ(sent[1].back().wire_bytes, 82 + 4);
  EXPECT_EQ(sent[1].back().psn, 3);
}

TEST_F(Recovery, AReadTakesAPsnForEachPacketOfItsResponse) {
  start();
  read(3 * kMtu);
  read(4, 1024);
  settle();
  EXPECT_EQ(each(0, &Sent::psn), (Ints{0, 3}));
  EXPECT_EQ(each(1, &Sent::opcode), (Ints{0x0d, 0x0e, 0x0f, 0x10}));
  EXPECT_EQ(each(1, &Sent::wire_bytes), (Ints{82 + 4 + 256, 82 + 256, 82 + 4 + 256, 82 + 4 + 4}));
}

TEST_F(Recovery, AGapGetsOneNakAndTheSenderGoesBackAcrossThePsnWrap) {
  profile.first_psn = 0xff'fffe;
  lose(0, 30 * kNanosecond, 40 * kNanosecond);  // the second packet
  start();
  write(4 * kMtu);
  settle();
  EXPECT_EQ(each(0, &Sent::psn), (Ints{0xff'fffe, 0xff'ffff, 0, 1, 0xff'ffff, 0, 1}));
  EXPECT_EQ(std::ranges::count(sent[1], Syndrome::kSequenceError, &Sent::syndrome), 1);
  EXPECT_LT(landed.at(0).time, profile.timeout);
  EXPECT_TRUE(buffers_match(4 * kMtu));
  EXPECT_EQ(network().counters().retransmitted, 3);
}

TEST_F(Recovery, ALostLastPacketIsSentAgainAfterTheTimeout) {
  lose(0, 0, kMicrosecond);
  start();
  write(64);
  settle();
  EXPECT_EQ(sent[0].at(1).time - sent[0].at(0).time, 16'384 * kNanosecond);
  EXPECT_EQ(completions(0), Ints{Status::kSuccess});
}

TEST_F(Recovery, ADuplicateWriteIsAcknowledgedButNotExecuted) {
  lose(1, 0, 10 * kMicrosecond);
  start();
  write(64);
  run_for(5 * kMicrosecond);
  memory(1).write(kRemote, Buffer(64));
  settle();
  EXPECT_EQ(sent[0].size(), 2);
  EXPECT_EQ(landed.size(), 1);
  EXPECT_EQ(contents(memory(1), kRemote, 64), Buffer(64));
  EXPECT_EQ(completions(0), Ints{Status::kSuccess});
}

TEST_F(Recovery, ADuplicateReadIsExecutedAgain) {
  lose(1, 0, 10 * kMicrosecond);
  read(64);
  run_for(5 * kMicrosecond);
  memory(1).write(kRemote, seeded_bytes(64, 99));
  settle();
  EXPECT_EQ(contents(memory(0), kLocal, 64), seeded_bytes(64, 99));
}

TEST_F(Recovery, AReadResumesAtItsFirstMissingPacket) {
  lose(1, 910 * kNanosecond, 920 * kNanosecond);  // the second of the response
  start();
  read(4 * kMtu);
  settle();
  EXPECT_EQ(each(0, &Sent::psn), (Ints{0, 1}));
  EXPECT_LT(landed.at(0).time, profile.timeout);
  EXPECT_TRUE(buffers_match(4 * kMtu));
}

TEST_F(Recovery, ALaterAcknowledgementDoesNotCompleteALostRead) {
  lose(1, 0, 895 * kNanosecond);
  read(64);
  write(64, 64);
  settle();
  EXPECT_EQ(network().counters().lost, 1);
  EXPECT_EQ(completions(0), (Ints{Status::kSuccess, Status::kSuccess}));
  EXPECT_TRUE(buffers_match(128));
}

TEST_F(Recovery, ExhaustedRetriesFailTheFirstRequestAndFlushTheRest) {
  faults.push_back({.kind = Kind::kPartition, .isolate = 0b010});
  start();
  write(64);
  write(64, 64);
  settle();
  EXPECT_EQ(sent[0].size(), 2 * (1 + 7));
  EXPECT_EQ(completions(0), (Ints{12, 5}));
  EXPECT_EQ(dropped.at(0).dropped_because, "no answer came within the retry limit");
}

TEST_F(Recovery, ADeadPeerBlocksTheOthersOnlyUntilItsQueuePairFails) {
  faults.push_back({.kind = Kind::kPartition, .isolate = 0b010});
  profile.send_queue = 4;
  for (int i = 0; i < 50; ++i) stream_write({0, 1}, kRemote, seeded_bytes(100));
  stream_write({0, 2}, kRemote, seeded_bytes(100, 2));
  settle();
  EXPECT_EQ(dropped.size(), 50);
  EXPECT_GT(landed.at(0).time, 8 * profile.timeout);
  EXPECT_EQ(contents(memory(2), kRemote, 100), seeded_bytes(100, 2));
}

TEST_F(Recovery, TheHostReconnectsBothEndsWhenTheFaultHeals) {
  faults.push_back({.kind = Kind::kPartition,
                    .isolate = 0b010,
                    .at = 5 * kMicrosecond,
                    .until = 300 * kMicrosecond});
  profile.reconnect_delay = 20 * kMicrosecond;
  write(64);
  for (const Picoseconds wait : {10, 300, 20}) {  // cut off; healed but not connected; connected
    run_for(wait * kMicrosecond);
    write(64);
  }
  stream_write({1, 0}, kRemote, seeded_bytes(64));
  settle();
  EXPECT_EQ(completions(0), (Ints{0, 12, 5, 0}));
  EXPECT_EQ(completions(1), Ints{0});
}

TEST_F(Recovery, OnVitisOneLostPacketEndsTheConnection) {
  profile = Profile::load("vitis-roce");
  profile.status = StatusBeats::kCompletions;
  faults.push_back({.probability = 0.2, .from = 0});
  for (int i = 0; i < 50; ++i) write(64);
  settle();
  EXPECT_EQ(network().counters().retransmitted, 0);
  EXPECT_EQ(dropped.size() + landed.size(), 50);
  EXPECT_EQ(completions(0).at(landed.size()), 12);
}

TEST_F(Recovery, ATornWriteLandsWholeThoughItsQueuePairFailsMeanwhile) {
  profile.torn_probability = 1;
  profile.torn_delay = kMillisecond;
  profile.timeout = 10 * kMicrosecond;
  profile.retries = 1;
  lose(0, 5 * kMicrosecond, 100 * kMicrosecond);
  write(64);
  run_for(4 * kMicrosecond);
  ASSERT_FALSE(buffers_match(64));
  settle();
  EXPECT_GT(network().counters().queue_pair_errors, 0);
  EXPECT_TRUE(buffers_match(64));
}

TEST_F(Recovery, ACorruptPacketNeverLands) {
  faults.push_back({.kind = Kind::kCorruption, .probability = 0.2});
  write(40 * kMtu);
  settle();
  EXPECT_GT(network().counters().lost, 0);
  EXPECT_TRUE(buffers_match(40 * kMtu));
}

TEST_F(Recovery, DelayAndJitterAddToLatencyWithinTheirBounds) {
  faults.push_back({.kind = Kind::kDelay, .delay = kMicrosecond, .jitter = kMicrosecond, .to = 1});
  std::set<Picoseconds> latencies;
  for (int i = 0; i < 40; ++i) {
    const Picoseconds posted = network().now();
    stream_write({0, 1}, kRemote, seeded_bytes(64));
    settle();
    latencies.insert(landed.back().time - posted - 895 * kNanosecond);
  }
  EXPECT_NEAR(static_cast<double>(*latencies.begin()), 1.1e6, 0.1e6);
  EXPECT_NEAR(static_cast<double>(*latencies.rbegin()), 1.9e6, 0.1e6);
}

TEST_F(Recovery, NoMoreReadsAreOutstandingThanTheLimit) {
  profile.max_reads = 2;
  start();
  for (int i = 0; i < 5; ++i) read(64);
  run_for(kMicrosecond);
  EXPECT_EQ(sent[0].size(), 2);
  settle();
  EXPECT_EQ(landed.size(), 5);
}

/// When the last of some writes of 256 KiB lands, in units of one's time on the wire.
class Links : public Recovery {
 protected:
  double time_for(std::initializer_list<Route> routes) {
    profile.mtu = 4096;
    for (const Route route : routes) request(route, Meta::kWrite, kLocal, kRemote, 1 << 18);
    settle();
    EXPECT_EQ(network().counters().retransmitted, 0);
    return static_cast<double>(landed.back().time - profile.base_latency) / (64 * 4178 * 80);
  }
};

TEST_F(Links, AreFullDuplex) { EXPECT_NEAR(time_for({{0, 1}, {1, 0}}), 1, 0.03); }
TEST_F(Links, AreSharedByASendersQueuePairs) { EXPECT_NEAR(time_for({{0, 1}, {0, 2}}), 2, 0.03); }
TEST_F(Links, AreSharedByAReceiversPeers) { EXPECT_NEAR(time_for({{0, 2}, {1, 2}}), 2, 0.03); }

/// Random writes and reads under random faults.
class Trial : public Recovery {
 public:
  static constexpr std::size_t kRequests = 30;
  static constexpr std::size_t kStride = 2048;

  explicit Trial(std::uint64_t seed) {
    Random random(seed, "trial");
    context = std::make_unique<Context>(seed);
    profile.first_psn = 0xff'ffff - static_cast<std::uint32_t>(random.below(100));
    profile.retries = static_cast<unsigned>(random.below(8));
    profile.timeout = 3 * kMicrosecond;
    profile.max_reads = 1 + random.below(4);
    profile.torn_probability = 0.2;
    faults.push_back({.probability = 0.01 * static_cast<double>(random.below(30))});
    faults.push_back({.kind = Kind::kDelay, .jitter = random.below(3 * kMicrosecond)});
    // A write is wiped as it lands, so that a second application would show.
    network().subscribe([this](const RdmaEvent& event) {
      if (event.op != Meta::kWrite || !event.dropped_because.empty()) return;
      whole_ &= contents(memory(1), event.raddr, event.len) ==
                seeded_bytes(event.len, event.raddr - kRemote);
      memory(1).write(event.raddr, Buffer(event.len));
    });
    for (std::size_t i = 0; i < kRequests; ++i) {
      const std::size_t length = 1 + random.below(4 * kMtu);
      random.chance(0.7) ? write(length, i * kStride) : read(length, i * kStride);
    }
    requests_.assign(core(0).requests.begin(), core(0).requests.end());
    while (step()) {
    }
  }

  /// Whether all went through. If not, the queue pair has said so.
  bool check() {
    std::vector<std::uint64_t> applied;
    for (const RdmaEvent& event : landed) {
      if (event.op == Meta::kWrite) applied.push_back(event.raddr);
    }
    const Ints statuses = completions(0);
    RC_ASSERT(whole_ && statuses.size() == kRequests);
    std::size_t writes = 0;
    bool failed = false;
    for (std::size_t i = 0; i < kRequests; ++i) {
      const Meta& meta = requests_[i];
      RC_ASSERT(statuses[i] == (failed ? 5 : 0) || (!failed && statuses[i] == 12));
      failed = statuses[i] != 0;
      if (meta.op == Meta::kRead) {
        RC_ASSERT(failed ||
                  contents(memory(0), meta.laddr, meta.len) == seeded_bytes(meta.len, i * kStride));
      } else if (writes < applied.size()) {
        RC_ASSERT(applied[writes++] == meta.raddr);
        RC_ASSERT(contents(memory(1), meta.raddr, meta.len) == Buffer(meta.len));
      } else {
        RC_ASSERT(failed);
      }
    }
    RC_ASSERT(writes == applied.size());
    return !failed;
  }

 private:
  void TestBody() override {}

  std::vector<Meta> requests_;
  bool whole_ = true;
};

TEST(AnyLoss, AppliesEachWriteOnceAndInOrderOrReportsAnError) {
  std::map<bool, int> outcomes;
  EXPECT_TRUE(rc::check([&](std::uint64_t seed) { ++outcomes[Trial(seed).check()]; }));
  EXPECT_GT(outcomes[true], 10);
  EXPECT_GT(outcomes[false], 10);
}

}  // namespace
}  // namespace ubft
