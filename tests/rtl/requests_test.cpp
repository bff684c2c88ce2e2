#include <Vbatcher.h>
#include <Vrejoiner.h>
#include <Vrequest_pool.h>

#include <algorithm>
#include <vector>

#include "tests/rtl/lines.hpp"

namespace ubft {
namespace {

class RtlBatcher : public BlockTest<Vbatcher> {
 protected:
  using Batches = std::vector<Line>;
  static constexpr Id kSelf = 2;
  static constexpr int kGapCycles = 20;

  void SetUp() override {
    dut.self_i = kSelf;
    dut.life_i = kFirstLife;
    dut.executed_i = kFirst;
    dut.proposal_valid_i = 0;
    dut.room_i = dut.batch_ready_i = 1;
    reset();
  }

  void sample() override {
    if (dut.batch_valid_o && dut.batch_ready_i) batches.push_back(get(dut.batch_o, kBatch));
  }

  static Line nth(Count index, unsigned size) { return batch(kSelf, kFirst + index, size); }

  /// Offers the proposals of a batch, with `pause_cycles` before each.
  void propose(const Line& body, int pause_cycles = 0) {
    for (unsigned i = 0; i < line::kSize.get(body.bytes); ++i) {
      tick(pause_cycles);
      dut.proposal_i = line::group(i).get(body.bytes) << 32 | line::value(i).get(body.bytes);
      if (!dut.proposal_ready_o) tick();
      ASSERT_TRUE(dut.proposal_ready_o);
      pulse(dut.proposal_valid_i);
    }
  }

  Batches batches;
};

TEST_F(RtlBatcher, SendsNoEmptyBatch) {
  tick(3 * kGapCycles);
  EXPECT_EQ(batches, Batches{});
}

TEST_F(RtlBatcher, ALoneProposalDoesNotWait) {
  propose(nth(0, 1));
  tick(2);
  EXPECT_EQ(batches, Batches{nth(0, 1)});
}

TEST_F(RtlBatcher, NumbersBatchesOfEverySizeAndZeroesTheUnusedProposals) {
  Batches expected;
  for (unsigned size = line::kBatchSize; size > 0; --size) {
    expected.push_back(nth(line::kBatchSize - size, size));
    propose(expected.back());
    tick(kGapCycles + 3);
  }
  EXPECT_EQ(batches, expected);
}

TEST_F(RtlBatcher, FullBatchesDoNotWaitForTheGap) {
  const Batches full{nth(0, 6), nth(1, 6), nth(2, 6)};
  for (const Line& body : full) propose(body);
  tick();
  EXPECT_EQ(batches, full);
}

TEST_F(RtlBatcher, APartialBatchWaitsForTheGap) {
  propose(nth(0, 6));
  tick();
  propose(nth(1, 1));
  tick(kGapCycles - 1);
  EXPECT_FALSE(dut.batch_valid_o);
  tick();
  EXPECT_TRUE(dut.batch_valid_o);
}

TEST_F(RtlBatcher, APartialBatchKeepsFillingWhileThereIsNoRoom) {
  dut.room_i = 0;
  propose(nth(0, 4), 5);
  dut.room_i = 1;
  tick(2);
  EXPECT_EQ(batches, Batches{nth(0, 4)});
}

TEST_F(RtlBatcher, AClosedBatchTakesNoProposalWhileItWaits) {
  dut.batch_ready_i = 0;
  propose(nth(0, 2));
  tick();
  dut.proposal_valid_i = 1;
  tick(10);
  EXPECT_FALSE(dut.proposal_ready_o);
  pulse(dut.batch_ready_i);
  EXPECT_EQ(batches, Batches{nth(0, 2)});
}

TEST_F(RtlBatcher, TakesNothingWhileBooting) {
  dut.life_i = kBooting;
  dut.proposal_valid_i = 1;
  tick(3 * kGapCycles);
  EXPECT_FALSE(dut.proposal_ready_o);
  EXPECT_EQ(batches, Batches{});
}

TEST_F(RtlBatcher, MakesOneFenceForEachNextSerialAndThenNumbersItsBatchesPastTheLast) {
  dut.life_i = kRejoining;
  dut.restarts_i = 3;
  tick(10);
  dut.executed_i = kFirst + 5;
  tick(10);
  EXPECT_FALSE(dut.proposal_ready_o);
  dut.executed_i += line::kFenceSerials;
  tick();
  dut.life_i = kRejoined;
  const Line first_after = nth(5 + line::kFenceSerials, line::kBatchSize);
  propose(first_after);
  tick();
  EXPECT_EQ(batches, (Batches{fence(kSelf, kFirst, 3), fence(kSelf, kFirst + 5, 3), first_after}));
}

class RtlRejoiner : public BlockTest<Vrejoiner> {
 protected:
  void SetUp() override {
    dut.burst_ready_i = dut.rvalid_i = dut.own_fence_i = 0;
    reset();
  }

  void answer(std::uint16_t restarts, bool is_error = false) {
    tick(3);
    ASSERT_TRUE(Burst(dut.burst_o).valid);
    pulse(dut.burst_ready_i);
    tick(3);
    ASSERT_FALSE(Burst(dut.burst_o).valid);
    dut.rdata_i = restarts;
    dut.rerror_i = is_error;
    pulse(dut.rvalid_i);
  }

  int life_after_fence(std::uint16_t restarts) {
    dut.fence_i = restarts;
    pulse(dut.own_fence_i);
    return dut.life_o;
  }
};

TEST_F(RtlRejoiner, ReadsAgainAfterAnErrorAndTakesZeroForAFirstLife) {
  answer(5, true);
  EXPECT_EQ(dut.life_o, kBooting);
  answer(0);
  EXPECT_EQ(life_after_fence(0), kFirstLife);
}

TEST_F(RtlRejoiner, RejoinsOnlyOnTheFenceOfThisLife) {
  answer(2);
  EXPECT_EQ(life_after_fence(1), kRejoining);
  EXPECT_EQ(life_after_fence(2), kRejoined);
}

class RtlRequestPool : public BlockTest<Vrequest_pool> {
 protected:
  static constexpr Id kReplicas = 5;
  static constexpr Id kLeader = 0;
  static constexpr Id kFollower = 1;
  static constexpr Id kOrigin = 2;

  using Sets = std::array<std::uint8_t, kReplicas>;

  void SetUp() override { start_as(kLeader); }

  void start_as(Id self) {
    dut.self_i = self;
    dut.leader_i = kLeader;
    dut.own_valid_i = dut.received_i = dut.signed_valid_i = 0;
    dut.send_i = dut.propose_i = dut.validate_i = 0;
    std::fill_n(&dut.executed_i[0], kReplicas, kFirst);
    reset();
    tick();  // to take up the roles
  }

  static Sets by_origin(std::uint64_t port) {
    Sets sets{};
    for (Id origin = 0; origin < kReplicas; ++origin) sets[origin] = port >> 8 * origin & 0xff;
    return sets;
  }

  void receive(Id origin, Id sender, const Line& word) {
    dut.received_origin_i = origin;
    dut.received_sender_i = sender;
    put(dut.received_message_i, kMessage, word);
    pulse(dut.received_i);
  }

  void request(Id origin, Count number, const Line& body) {
    receive(origin, origin, message(Kind::kRequest, number, body));
  }

  void request_first(Count count) {
    for (Count i = 0; i < count; ++i) request(kOrigin, kFirst + i, batch(kOrigin, kFirst + i));
    tick();
  }

  /// Echoes the first `count` batches of kOrigin, but alters the one at `altered_index`.
  void echo_first(Id witness, Count count, Count altered_index = UINT32_MAX) {
    for (Count i = 0; i < count; ++i) {
      const Line body = batch(kOrigin, kFirst + i);
      receive(kOrigin, witness,
              message(Kind::kRequestEcho, kFirst + i, i == altered_index ? altered(body) : body));
    }
  }

  void offer_own(Count serial) {
    put(dut.own_batch_i, kBatch, batch(dut.self_i, serial));
    dut.own_valid_i = 1;
    settle();
  }

  Count stored(Id origin) {
    tick(2);
    return dut.stored_o[origin] - kFirst;
  }

  Count echoed(Id origin) {
    tick(10);
    return dut.echoed_o[origin] - kFirst;
  }

  Line read(Id origin, Count serial) {
    dut.send_i = BatchRead{origin, serial}.port();
    tick();
    dut.send_i = 0;
    return get(dut.send_batch_o, kBatch);
  }

  /// Sends `bad` as kOrigin's second line, between good ones.
  void expect_silenced_by(const Line& bad) {
    request_first(1);
    request(kOrigin, kFirst + 1, bad);
    request(kOrigin, kFirst + 2, batch(kOrigin, kFirst + 2));
    request(3, kFirst, batch(3, kFirst));
    EXPECT_EQ(stored(kOrigin), 1U);
    EXPECT_EQ(stored(3), 1U);
    EXPECT_EQ(dut.silenced_o, 1 << kOrigin);
  }
};

TEST_F(RtlRequestPool, TheLeaderSendsNothingAndHearsEveryOtherFollower) {
  EXPECT_EQ(by_origin(dut.receivers_o), Sets{});
  EXPECT_EQ(by_origin(dut.witnesses_o), (Sets{0, 0b11100, 0b11010, 0b10110, 0b01110}));
}

TEST_F(RtlRequestPool, AFollowerSendsItsOwnToAllAndEchoesToTheLeader) {
  start_as(kFollower);
  EXPECT_EQ(by_origin(dut.receivers_o), (Sets{0, 0b11101, 0b00001, 0b00001, 0b00001}));
  EXPECT_EQ(by_origin(dut.witnesses_o), Sets{});
}

TEST_F(RtlRequestPool, HoldsAWholeWindowOfAnOriginsBatches) {
  request_first(kBatchWindow);
  EXPECT_EQ(dut.stored_o[kOrigin], dut.room_o[kOrigin]);
  for (Count serial = kFirst; serial != kFirst + kBatchWindow; ++serial) {
    ASSERT_EQ(read(kOrigin, serial), batch(kOrigin, serial));
  }
}

TEST_F(RtlRequestPool, ServesTheProposerAndTheValidatorAtOnce) {
  request(3, kFirst, batch(3, kFirst));
  request_first(4);
  dut.propose_i = BatchRead{kOrigin, kFirst + 3}.port();
  dut.validate_i = BatchRead{3, kFirst}.port();
  tick();
  EXPECT_EQ(get(dut.propose_batch_o, kBatch), batch(kOrigin, kFirst + 3));
  EXPECT_EQ(get(dut.validate_batch_o, kBatch), batch(3, kFirst));
}

TEST_F(RtlRequestPool, AnEmptyRequestSilencesItsOrigin) {
  expect_silenced_by(batch(kOrigin, kFirst + 1, 0));
}

TEST_F(RtlRequestPool, AnOversizedRequestSilencesItsOrigin) {
  expect_silenced_by(with(batch(kOrigin, kFirst + 1), line::kSize, line::kBatchSize + 1));
}

TEST_F(RtlRequestPool, ARequestWithAnotherSerialSilencesItsOrigin) {
  expect_silenced_by(batch(kOrigin, kFirst + 2));
}

TEST_F(RtlRequestPool, ARequestInAnothersNameSilencesOnlyItsSender) {
  expect_silenced_by(batch(3, kFirst + 1));
}

TEST_F(RtlRequestPool, AnOriginThatIsWrongOnlyInItsTopBitIsSilencedToo) {
  expect_silenced_by(batch(kOrigin + 8, kFirst + 1));
}

TEST_F(RtlRequestPool, IgnoresOtherKindsOfMessage) {
  for (const Kind kind : {Kind::kLock, Kind::kLocked, Kind::kPromises}) {
    receive(kOrigin, kOrigin, message(kind, kFirst, batch(kOrigin, kFirst)));
  }
  EXPECT_EQ(stored(kOrigin), 0U);
}

TEST_F(RtlRequestPool, ABatchIsEchoedOnceEveryOtherFollowerHoldsIt) {
  request_first(5);
  echo_first(1, 5);
  echo_first(3, 5);
  EXPECT_EQ(echoed(kOrigin), 0U);
  echo_first(4, 4);
  EXPECT_EQ(echoed(kOrigin), 4U);
}

TEST_F(RtlRequestPool, ADifferingEchoHoldsBackItsBatchAndAllLaterOnes) {
  request_first(5);
  echo_first(1, 5);
  echo_first(3, 5, 3);
  echo_first(4, 5);
  EXPECT_EQ(echoed(kOrigin), 3U);
}

TEST_F(RtlRequestPool, TakesOwnBatchesUpToTheWindowAndTheLeadersNeedNoEcho) {
  for (Count i = 0; i <= kBatchWindow; ++i) {
    offer_own(kFirst + i);
    ASSERT_EQ(dut.own_ready_o, i < kBatchWindow) << "batch " << i;
    tick();
  }
  EXPECT_FALSE(dut.own_room_o);
  EXPECT_EQ(echoed(kLeader), kBatchWindow);

  dut.own_valid_i = 0;
  ++dut.executed_i[kLeader];
  tick();
  pulse(dut.own_valid_i);
  EXPECT_EQ(echoed(kLeader), kBatchWindow + 1);
}

TEST_F(RtlRequestPool, AnOwnBatchGivesWayToAReceivedOne) {
  start_as(kFollower);
  offer_own(kFirst);
  dut.received_i = 1;
  put(dut.received_message_i, kMessage, message(Kind::kRequest, kFirst, {}));
  settle();
  EXPECT_FALSE(dut.own_ready_o);

  request(kOrigin, kFirst, batch(kOrigin, kFirst));
  pulse(dut.own_valid_i);
  EXPECT_EQ(stored(kFollower), 1U);
  EXPECT_EQ(read(kFollower, kFirst), batch(kFollower, kFirst));
  EXPECT_EQ(read(kOrigin, kFirst), batch(kOrigin, kFirst));
}

TEST_F(RtlRequestPool, KeepsASignedBatchBesideTheOneThatCameDirectly) {
  const Line direct = batch(kOrigin, kFirst);
  request_first(1);
  put(dut.signed_batch_i, kBatch, altered(direct));
  pulse(dut.signed_valid_i);
  EXPECT_EQ(stored(kOrigin), 1U);

  for (const bool proposing_signed : {false, true}) {
    dut.propose_i = BatchRead{kOrigin, kFirst, proposing_signed}.port();
    dut.validate_i = BatchRead{kOrigin, kFirst, !proposing_signed}.port();
    tick();
    EXPECT_EQ(get(dut.propose_batch_o, kBatch), proposing_signed ? altered(direct) : direct);
    EXPECT_EQ(get(dut.validate_batch_o, kBatch), proposing_signed ? direct : altered(direct));
  }
}

TEST_F(RtlRequestPool, ASignedBatchGivesWayToAnOwnOneAndToAReceivedOne) {
  EXPECT_TRUE(dut.signed_ready_o);
  offer_own(kFirst);
  EXPECT_FALSE(dut.signed_ready_o);
  dut.own_valid_i = 0;
  dut.received_i = 1;
  put(dut.received_message_i, kMessage, message(Kind::kRequest, kFirst, {}));
  settle();
  EXPECT_FALSE(dut.signed_ready_o);
}

TEST_F(RtlRequestPool, PassesOverBatchesThatWereExecutedBeforeTheyCame) {
  dut.executed_i[kOrigin] = kFirst + 100;
  EXPECT_EQ(stored(kOrigin), 100U);
  request(kOrigin, kFirst + 100, batch(kOrigin, kFirst + 100));
  EXPECT_EQ(stored(kOrigin), 101U);
}

TEST_F(RtlRequestPool, ANewLeaderTakesNothingAsEchoedThatItHeldAsAFollower) {
  start_as(kFollower);
  request_first(3);
  tick(10);
  dut.leader_i = kFollower;
  EXPECT_EQ(echoed(kOrigin), 0U);
  for (const Id witness : {Id{0}, Id{3}, Id{4}}) echo_first(witness, 3);
  EXPECT_EQ(echoed(kOrigin), 3U);
}

TEST_F(RtlRequestPool, AStorePastTheWindowFailsAnAssertion) {
  expect_assertion("keeps_unexecuted_batches", [&] { request_first(kBatchWindow + 1); });
}

}  // namespace
}  // namespace ubft
