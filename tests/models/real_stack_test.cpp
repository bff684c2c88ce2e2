// What `vitis-roce` has learnt from the real stack. The figures were measured on its RTL.
#include <gmock/gmock.h>

#include "tests/models/roce_fixture.hpp"
#include "tests/support/failures.hpp"

namespace ubft {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class RealStack : public RoceFixture {
 protected:
  static constexpr Route kOut{0, 1};
  static constexpr Route kOutBeside{0, 1, 1};
  static constexpr Route kBack{1, 0};

  RealStack() { profile = Profile::load("vitis-roce"); }

  void read(Route route, std::size_t len = 64) {
    request(route, Meta::kRead, kLocal, kRemote, len);
  }
  void write(Route route, std::size_t len = 64) {
    stream_write(route, kRemote + 0x1'0000, std::vector<std::uint8_t>(len, 1));
  }
  void wait(Cycle cycles) { run_for(profile.clock.time_of(cycles)); }

  Names outcome() {
    settle();
    return fired(*context);
  }

  void lose(Route route, Picoseconds until) {
    faults.push_back({.from = route.from, .to = route.to, .until = until});
  }
};

TEST_F(RealStack, AReadJustBehindAWriteFailsAndSaysWhatToDo) {
  write(kOut);
  wait(36);
  read(kOut);
  ASSERT_EQ(outcome(), Names{"roce.read_behind_write"});
  EXPECT_EQ(context->failures()[0].replica, 0);
  EXPECT_THAT(context->failures()[0].message, HasSubstr("land at the wrong address"));
  EXPECT_THAT(context->failures()[0].advice, HasSubstr("different queue pairs"));
}

TEST_F(RealStack, AReadLaterOrOnAnotherQueuePairIsSound) {
  write(kOut);
  read(kOutBeside);
  wait(50);
  read(kOut);
  EXPECT_EQ(outcome(), Names{});
  EXPECT_EQ(landed.size(), 3);
}

TEST_F(RealStack, AWriteFromMemoryLeavesLaterAndSoNeedsALongerGap) {
  request(kOut, Meta::kWrite, kLocal, kRemote, 64);
  wait(54);
  read(kOut);
  EXPECT_EQ(outcome(), Names{"roce.read_behind_write"});
}

TEST_F(RealStack, TheNetworkCanCloseAGapThatTheSenderLeft) {
  faults.push_back({.kind = LinkFault::Kind::kDelay, .delay = 2000'000, .until = 400'000});
  write(kOut);
  wait(400);
  read(kOut);
  EXPECT_EQ(outcome(), Names{"roce.read_behind_write"});
}

TEST_F(RealStack, SoCanAResponderThatWaitsForItsOwnData) {
  request(kBack, Meta::kWrite, 0, kRemote, 64);
  write(kOut);
  wait(400);
  read(kOut);
  wait(1000);
  send_data(1, std::vector<std::uint8_t>(64));
  EXPECT_EQ(outcome(), Names{"roce.read_behind_write"});
}

TEST_F(RealStack, AnAckPassesOnlyResponsesThatAreNotInThePipelineYet) {
  read(kOut, 4096);
  write(kOut);
  EXPECT_EQ(outcome(), Names{});
  for (int count = 0; count < 5; ++count) read(kOut, 4096);
  write(kOut);
  EXPECT_EQ(outcome(), Names{"roce.write_behind_read"});
}

TEST_F(RealStack, ServingAReadHangsANodeWhoseWritesAreWaiting) {
  read(kOutBeside);
  for (int count = 0; count < 60; ++count) write({1, 2}, 1024);
  EXPECT_EQ(outcome(), Names{"roce.read_during_writes"});
}

TEST_F(RealStack, OneWriteOfOverSixBeatsThatMeetsAReadIsEnough) {
  for (const std::size_t len : {384, 512}) {
    read(kOut);
    wait(487);
    write(kBack, len);
    EXPECT_EQ(outcome(), len == 384 ? Names{} : Names{"roce.read_during_writes"});
  }
}

TEST_F(RealStack, AFaultyRequesterIsNotJudgedAndAWaivedHazardLosesNothing) {
  context->excuse(2);
  context->waive("roce.read_behind_write");
  for (const Route route : {kOut, Route{2, 1}}) {
    write(route);
    read(route);
  }
  EXPECT_EQ(outcome(), Names{});
  EXPECT_EQ(context->times_broken("roce.read_behind_write"), 1);
  EXPECT_EQ(landed.size(), 4);
  EXPECT_TRUE(dropped.empty());
}

TEST_F(RealStack, ReadsOfADeadPeerUseUpItsSlots) {
  lose(kOut, kNever);
  profile.timeout = 200 * kMicrosecond;
  for (int count = 0; count < 2047; ++count) read(kOut);
  EXPECT_EQ(outcome(), Names{});
  read(kOut);
  EXPECT_EQ(outcome(), Names{"roce.lost_reads"});
}

TEST_F(RealStack, ALostAckIsHarmless) {
  lose(kBack, kNever);
  for (int count = 0; count < 3; ++count) {
    write(kOut);
    settle();
  }
  EXPECT_EQ(landed.size(), 3);
  EXPECT_EQ(network().counters().lost, 3);
  EXPECT_EQ(network().counters().queue_pair_errors, 0);
}

TEST_F(RealStack, ItGivesUpOnlyAfterALossAndNeverOnASlowPeer) {
  profile.timeout = 5 * kMicrosecond;
  faults.push_back({.kind = LinkFault::Kind::kDelay, .delay = 20 * kMicrosecond});
  lose({2, 0}, kNever);
  write(kOut);
  read(kOutBeside);
  read({0, 2});
  settle();
  EXPECT_EQ(landed.size(), 2);
  ASSERT_EQ(dropped.size(), 1);
  EXPECT_EQ(dropped[0].responder, 2);
}

TEST_F(RealStack, ALostWriteEndsOnlyItsOwnDirectionOfItsOwnQueuePair) {
  lose(kOut, kMicrosecond);
  profile.reconnect_delay = kMillisecond;
  write(kOut);
  wait(500);
  write(kOut);
  wait(2000);
  ASSERT_EQ(dropped.size(), 2);
  write(kOut);
  write(kBack);
  read(kOutBeside);
  wait(2000);
  EXPECT_EQ(dropped.size(), 3);
  EXPECT_EQ(landed.size(), 2);
}

TEST_F(RealStack, ItSendsAStartBeatAndNoCompletions) {
  write(kOut);
  settle();
  EXPECT_THAT(core(0).statuses, ElementsAre(Status{.kind = Status::kStart}));
}

TEST_F(RealStack, ItTakes46RequestsWithoutDataAnd2BeatsWithoutARequest) {
  for (int count = 0; count < 100; ++count) request(kOut, Meta::kWrite, 0, kRemote, 64);
  send_data(1, std::vector<std::uint8_t>(6400));
  wait(200);
  EXPECT_EQ(core(0).requests.size(), 100 - 46);
  EXPECT_EQ(core(1).data.size(), 100 - 2);
}

TEST_F(RealStack, SmallWritesLandEveryTenCycles) {
  for (int count = 0; count < 101; ++count) write(kOut);
  settle();
  EXPECT_EQ(landed.back().time - landed.front().time, profile.clock.time_of(1000));
}

TEST_F(RealStack, AReadMayMissAWriteThatHasLandedButNeverOneBeforeOneThatItSees) {
  int stale = 0;
  for (std::uint8_t round = 1; round <= 40; ++round) {
    for (const std::uint64_t offset : {0, 64})
      stream_write(kOut, kRemote + offset, std::vector<std::uint8_t>(64, round));
    read(kOutBeside, 128);
    settle();
    std::array<std::uint8_t, 128> seen{};
    memory(0).read(kLocal, seen);
    EXPECT_GE(seen.front(), seen.back());
    EXPECT_GE(seen.back(), round - 1);
    if (seen.back() != round) ++stale;
  }
  EXPECT_GT(stale, 5);
  EXPECT_LT(stale, 40);
}

TEST_F(RealStack, WithRetriesItsPipelineStillRecoversFromLoss) {
  profile.retries = 20;
  profile.timeout = 10 * kMicrosecond;
  profile.max_reads = 2;
  faults.push_back({.probability = 0.05});
  for (int count = 0; count < 40; ++count) {
    request(kOut, Meta::kWrite, kLocal, kRemote + 0x1'0000, 4096);
    read({2, 1}, 4096);
  }
  EXPECT_EQ(outcome(), Names{});
  EXPECT_EQ(landed.size(), 80);
  EXPECT_GT(network().counters().retransmitted, 0);
}

TEST(Profiles, OnlyTheRealStackHasHabits) {
  for (const std::string_view name : Profile::bundled_names()) {
    const Profile profile = Profile::load(name);
    EXPECT_EQ(profile.pipeline.depth > 0, name == "vitis-roce") << name;
    EXPECT_EQ(profile.rules.awaits_acks, name != "vitis-roce") << name;
  }
}

}  // namespace
}  // namespace ubft
