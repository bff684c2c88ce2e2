#include "tests/models/roce_fixture.hpp"

namespace ubft {
namespace {

using Codes = std::vector<int>;

TEST(QueuePairs, AreNumberedByNodeAndThenByPeer) {
  for (int nodes = 2; nodes <= 9; ++nodes) {
    std::uint32_t qpn = 0;
    for (int from = 0; from < nodes; ++from) {
      EXPECT_FALSE(QueuePairNumbers(nodes, from, {}).peer_of(qpn - 1).has_value());
      for (int to = 0; to < nodes; ++to) {
        if (to == from) continue;
        EXPECT_EQ(queue_pair_number(nodes, from, to), qpn);
        EXPECT_EQ(QueuePairNumbers(nodes, from, {}).peer_of(qpn++).value_or(-1), to);
      }
      EXPECT_FALSE(QueuePairNumbers(nodes, from, {}).peer_of(qpn).has_value());
    }
  }
}

class RoceLength : public RoceFixture, public testing::WithParamInterface<std::size_t> {
 protected:
  void expect_landed_once(int node, std::uint64_t address) {
    settle();
    EXPECT_EQ(contents(memory(node), address, bytes.size()), bytes);
    EXPECT_EQ(contents(memory(node), address + bytes.size(), 64), Buffer(64));
    EXPECT_EQ(landed.size(), 1);
    EXPECT_EQ(completions(0), Codes{Status::kSuccess});
  }

  Buffer bytes = seeded_bytes(GetParam());
};

// Around a beat, and around one and two packets of 1408 bytes.
INSTANTIATE_TEST_SUITE_P(Boundaries, RoceLength,
                         testing::Values(0, 1, 63, 64, 65, 1407, 1408, 1409, 2816, 2817, 20'000),
                         testing::PrintToStringParamName());

TEST_P(RoceLength, AStreamWriteLandsItsBytesAndNoMore) {
  stream_write({0, 1}, kRemote, bytes);
  expect_landed_once(1, kRemote);
}

TEST_P(RoceLength, AWriteFromMemoryLandsItsBytesAndNoMore) {
  memory(0).write(kLocal, seeded_bytes(bytes.size() + 64));
  request({0, 1}, Meta::kWrite, kLocal, kRemote, bytes.size());
  expect_landed_once(1, kRemote);
}

TEST_P(RoceLength, AReadLandsItsBytesAndNoMore) {
  memory(1).write(kRemote, seeded_bytes(bytes.size() + 64));
  request({0, 1}, Meta::kRead, kLocal, kRemote, bytes.size());
  expect_landed_once(0, kLocal);
}

class Roce : public RoceFixture {
 protected:
  Buffer line = seeded_bytes(64);
};

TEST_F(Roce, AReadToAddressZeroLandsThereAndTakesNoData) {
  memory(1).write(kRemote, line);
  request({0, 1}, Meta::kRead, 0, kRemote, 64);
  stream_write({0, 2}, kRemote, seeded_bytes(64, 2));
  settle();
  EXPECT_EQ(contents(memory(0), 0, 64), line);
  EXPECT_EQ(contents(memory(2), kRemote, 64), seeded_bytes(64, 2));
}

TEST_F(Roce, AnEventDescribesItsRequest) {
  stream_write({2, 1}, kRemote, line);
  settle();
  ASSERT_EQ(landed.size(), 1);
  EXPECT_EQ(landed[0].requester, 2);
  EXPECT_EQ(landed[0].responder, 1);
  EXPECT_EQ(landed[0].op, Meta::kWrite);
  EXPECT_EQ(landed[0].raddr, kRemote);
  EXPECT_EQ(landed[0].len, 64);
}

TEST_F(Roce, RequestsAheadOfTheirDataPairUpByOrder) {
  const Buffer longer = seeded_bytes(100, 2);
  request({0, 1}, Meta::kWrite, 0, kRemote, longer.size());
  request({0, 2}, Meta::kWrite, 0, kRemote, line.size());
  settle();
  EXPECT_TRUE(landed.empty());
  send_data(0, longer);
  send_data(0, line);
  settle();
  EXPECT_EQ(contents(memory(1), kRemote, longer.size()), longer);
  EXPECT_EQ(contents(memory(2), kRemote, line.size()), line);
}

TEST_F(Roce, DataAheadOfItsRequestWaitsForAStreamWrite) {
  send_data(0, line);
  request({0, 2}, Meta::kWrite, kLocal, kRemote, 64);
  settle();
  request({0, 1}, Meta::kWrite, 0, kRemote, 64);
  settle();
  EXPECT_EQ(contents(memory(2), kRemote, 64), Buffer(64));
  EXPECT_EQ(contents(memory(1), kRemote, 64), line);
}

TEST_F(Roce, AReadSeesTheWriteBeforeItEvenIfThatTears) {
  profile.torn_probability = 1;
  const Buffer bytes = seeded_bytes(5000);
  memory(0).write(kLocal, bytes);
  request({0, 1}, Meta::kWrite, kLocal, kRemote, bytes.size());
  request({0, 1}, Meta::kRead, 0, kRemote, bytes.size());
  settle();
  EXPECT_EQ(contents(memory(0), 0, bytes.size()), bytes);
}

TEST_F(Roce, AReadDoesNotSeeTheWriteAfterIt) {
  // The write arrives long before the response reaches the bytes that it changes.
  const Buffer old = seeded_bytes(20'000, 2);
  const std::uint64_t tail = kRemote + old.size() - line.size();
  memory(1).write(kRemote, old);
  request({0, 1}, Meta::kRead, kLocal, kRemote, old.size());
  stream_write({0, 1}, tail, line);
  settle();
  EXPECT_EQ(contents(memory(0), kLocal, old.size()), old);
  EXPECT_EQ(contents(memory(1), tail, 64), line);
}

TEST_F(Roce, AShortWriteDoesNotOvertakeALongOne) {
  stream_write({0, 1}, kRemote, seeded_bytes(1408, 2));
  stream_write({0, 1}, kRemote, line);
  settle();
  EXPECT_EQ(contents(memory(1), kRemote, 64), line);
}

TEST_F(Roce, ConcurrentWritesAndReadsOnEveryQueuePairKeepTheirPayloads) {
  const std::vector<Route> routes{{0, 1}, {0, 2}, {1, 0}, {1, 2}, {2, 0}, {2, 1}};
  constexpr std::size_t kLength = 3000;
  for (std::size_t i = 0; i < routes.size(); ++i) {
    stream_write(routes[i], kRemote + i * kLength, seeded_bytes(kLength, i));
    request(routes[i], Meta::kRead, kLocal + i * kLength, kRemote + i * kLength, kLength);
  }
  settle();
  for (std::size_t i = 0; i < routes.size(); ++i) {
    const Buffer sent = seeded_bytes(kLength, i);
    EXPECT_EQ(contents(memory(routes[i].to), kRemote + i * kLength, kLength), sent);
    EXPECT_EQ(contents(memory(routes[i].from), kLocal + i * kLength, kLength), sent);
  }
}

TEST_F(Roce, ASmallWriteLandsInTwoMicroseconds) {
  stream_write({0, 1}, kRemote, line);
  settle();
  EXPECT_NEAR(static_cast<double>(landed.at(0).time) / kMicrosecond, 2.0, 0.02);
}

TEST_F(Roce, AWriteFromMemoryTakesAFetchLonger) {
  stream_write({0, 1}, kRemote, line);
  request({1, 2}, Meta::kWrite, kLocal, kRemote, 64);
  settle();
  EXPECT_EQ(landed.at(1).time - landed.at(0).time, 128 * kNanosecond);
}

TEST_F(Roce, SmallRequestsTakeFourteenCyclesEach) {
  for (int i = 0; i <= 100; ++i) stream_write({0, 1}, kRemote, line);
  settle();
  EXPECT_EQ(landed.at(100).time - landed.at(0).time, profile.clock.time_of(100 * 14));
}

class RoceQueue : public RoceFixture {
 protected:
  static constexpr std::size_t kWrites = 10;

  void post_requests() {
    for (std::size_t i = 0; i < kWrites; ++i)
      request({0, 1}, Meta::kWrite, 0, kRemote + 64 * i, 64);
  }
  void post_data() { send_data(0, bytes); }
  std::size_t requests_taken() { return kWrites - core(0).requests.size(); }

  void expect_nothing_lost() {
    settle();
    EXPECT_EQ(contents(memory(1), kRemote, bytes.size()), bytes);
    EXPECT_EQ(completions(0), Codes(kWrites, Status::kSuccess));
  }

  Buffer bytes = seeded_bytes(64 * kWrites);
};

TEST_F(RoceQueue, OfRequestsPushesBackAndLosesNothing) {
  profile.request_queue = 3;
  post_requests();
  settle();
  EXPECT_EQ(requests_taken(), 3);
  post_data();
  expect_nothing_lost();
}

TEST_F(RoceQueue, OfDataPushesBackAndLosesNothing) {
  profile.data_queue = 3;
  post_data();
  settle();
  EXPECT_EQ(core(0).data.size(), kWrites - 3);
  post_requests();
  expect_nothing_lost();
}

TEST_F(RoceQueue, OfUnansweredSendsPushesBackAndLosesNothing) {
  profile.send_queue = 3;
  profile.request_queue = 1;
  post_requests();
  post_data();
  run_for(3 * kMicrosecond);  // past the landing, and short of the round trip
  EXPECT_EQ(landed.size(), 3);
  EXPECT_EQ(requests_taken(), 4);
  expect_nothing_lost();
}

TEST_F(RoceQueue, OfStatusesPushesBackAndLosesNothing) {
  profile.status_queue = 3;
  profile.send_queue = profile.request_queue = 1;
  core(0).drains_status = false;
  post_requests();
  post_data();
  settle();
  EXPECT_EQ(landed.size(), 2);  // the start beat takes the third place
  EXPECT_EQ(requests_taken(), 3);
  core(0).drains_status = true;
  expect_nothing_lost();
}

TEST_F(RoceQueue, OfDataMayBeShorterThanOneWrite) {
  profile.data_queue = 1;
  stream_write({0, 1}, kRemote, bytes);
  settle();
  EXPECT_EQ(contents(memory(1), kRemote, bytes.size()), bytes);
}

class RoceStatus : public Roce {
 protected:
  static constexpr Status kStart{.kind = Status::kStart};

  std::vector<Status> beats_under(StatusBeats setting) {
    profile.status = setting;
    request({1, 0}, 7, kLocal, kRemote, 4);
    stream_write({1, 2}, kRemote, line);
    request({1, 2}, Meta::kRead, kLocal, kRemote, 8);
    settle();
    EXPECT_EQ(landed.size(), 2);
    return core(1).statuses;
  }
};

TEST_F(RoceStatus, CanBeAStartBeatAndACompletionPerRequest) {
  const std::vector<Status> expected{
      kStart,
      {Status::kCompletion, Status::kLocalOperationError, 7, 2, 4, 0},
      {Status::kCompletion, Status::kSuccess, Meta::kWrite, 3, 64, 1},
      {Status::kCompletion, Status::kSuccess, Meta::kRead, 3, 8, 2}};
  EXPECT_EQ(beats_under(StatusBeats::kCompletions), expected);
}

TEST_F(RoceStatus, CanBeTheStartBeatAlone) {
  EXPECT_EQ(beats_under(StatusBeats::kStart), std::vector{kStart});
}

TEST_F(RoceStatus, CanBeNothing) { EXPECT_TRUE(beats_under(StatusBeats::kNone).empty()); }

/// Node 1 has one region, which node 0 may only write and node 2 only read.
class RoceRegion : public Roce {
 protected:
  RoceRegion() {
    regions[1] = {{.base = kRemote, .size = 2048, .writers = 0b001, .readers = 0b100}};
  }
};

TEST_F(RoceRegion, DropsAWriteFromAPeerThatMayOnlyRead) {
  stream_write({2, 1}, kRemote, line);
  settle();
  EXPECT_EQ(memory(1).bytes_allocated(), 0);
  EXPECT_EQ(completions(2), Codes{Status::kRemoteAccessError});
  ASSERT_EQ(dropped.size(), 1);
  EXPECT_EQ(dropped[0].requester, 2);
  EXPECT_EQ(dropped[0].dropped_because, "the peer does not open that memory to this node");
}

TEST_F(RoceRegion, DropsAReadFromAPeerThatMayOnlyWrite) {
  memory(1).write(kRemote, line);
  for (const int node : {0, 2}) request({node, 1}, Meta::kRead, kLocal, kRemote, 64);
  settle();
  EXPECT_EQ(completions(0), Codes{Status::kRemoteAccessError});
  EXPECT_EQ(memory(0).bytes_allocated(), 0);
  EXPECT_EQ(contents(memory(2), kLocal, 64), line);
}

TEST_F(RoceRegion, TakesNoPacketOfAWriteThatRunsOffItsEnd) {
  stream_write({0, 1}, kRemote, seeded_bytes(2052));
  settle();
  EXPECT_EQ(completions(0), Codes{Status::kRemoteAccessError});
  EXPECT_EQ(memory(1).bytes_allocated(), 0);
}

TEST_F(RoceRegion, AnAccessErrorFlushesTheRequestsBehindIt) {
  for (const std::uint64_t raddr : {kRemote, kLocal, kRemote + 64})
    stream_write({0, 1}, raddr, line);
  settle();
  EXPECT_EQ(completions(0),
            (Codes{Status::kSuccess, Status::kRemoteAccessError, Status::kFlushed}));
  EXPECT_EQ(contents(memory(1), kRemote, 64), line);
  EXPECT_EQ(contents(memory(1), kRemote + 64, 64), Buffer(64));
  EXPECT_EQ(dropped.at(1).dropped_because, "the queue pair is in error");
}

TEST_F(RoceRegion, AQueuePairInErrorDiscardsRequestsWithTheirDataAndSparesTheOthers) {
  stream_write({0, 1}, kLocal, line);
  settle();
  stream_write({0, 1}, kRemote, seeded_bytes(200, 2));
  stream_write({0, 2}, kRemote, line);
  settle();
  EXPECT_EQ(completions(0),
            (Codes{Status::kRemoteAccessError, Status::kFlushed, Status::kSuccess}));
  EXPECT_EQ(memory(1).bytes_allocated(), 0);
  EXPECT_EQ(contents(memory(2), kRemote, 64), line);
}

TEST_F(Roce, AWriteOnAnotherNodesQueuePairIsDroppedWithItsData) {
  core(0).requests.push_back({.op = Meta::kWrite, .qpn = 2, .raddr = kRemote, .len = 100});
  send_data(0, seeded_bytes(100, 2));
  stream_write({0, 1}, kRemote, line);
  settle();
  EXPECT_EQ(completions(0), (Codes{Status::kLocalOperationError, Status::kSuccess}));
  EXPECT_EQ(dropped.at(0).responder, -1);
  EXPECT_EQ(contents(memory(1), kRemote, 64), line);
}

TEST_F(Roce, ALocalBufferOutOfRangeDropsTheRequest) {
  for (const auto op : {Meta::kRead, Meta::kWrite}) request({0, 1}, op, kOpen.size - 4, kRemote, 8);
  settle();
  EXPECT_EQ(completions(0), Codes(2, Status::kLocalProtectionError));
  EXPECT_EQ(dropped.size(), 2);
  EXPECT_TRUE(landed.empty());
}

TEST_F(Roce, ATornWriteIsSeenInPartFromEitherEndAndThenWhole) {
  profile.torn_probability = 1;
  constexpr std::size_t kWrites = 16;
  std::size_t heads_first = 0;
  for (std::size_t i = 0; i < kWrites; ++i) {
    const std::uint64_t raddr = kRemote + 64 * i;
    stream_write({0, 1}, raddr, line);
    run_for(2 * kMicrosecond + profile.torn_delay / 2);
    const Buffer torn = contents(memory(1), raddr, 64);
    EXPECT_NE(torn.front() == line.front(), torn.back() == line.back());
    EXPECT_EQ(landed.size(), i);
    if (torn.front() == line.front()) ++heads_first;
    run_for(profile.torn_delay);
    EXPECT_EQ(contents(memory(1), raddr, 64), line);
  }
  EXPECT_GT(heads_first, 0);
  EXPECT_LT(heads_first, kWrites);
}

}  // namespace
}  // namespace ubft
