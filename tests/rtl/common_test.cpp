#include <Vecho_table.h>
#include <Vfifo.h>
#include <Vinbox.h>
#include <Vlease.h>
#include <Vround_robin.h>
#include <Vtimer.h>
#include <Vunanimity.h>

#include <vector>

#include "tests/rtl/block_test.hpp"

namespace ubft {
namespace {

class RtlFifo : public BlockTest<Vfifo> {
 protected:
  using Words = std::vector<std::uint8_t>;

  void SetUp() override {
    dut.in_valid_i = dut.out_ready_i = 0;
    reset();
  }

  void sample() override {
    if (dut.in_valid_i && dut.in_ready_o) entered.push_back(dut.in_data_i);
    if (dut.out_valid_o && dut.out_ready_i) left.push_back(dut.out_data_o);
  }

  void offer(const Words& words) {
    for (const std::uint8_t word : words) {
      dut.in_data_i = word;
      pulse(dut.in_valid_i);
    }
  }

  void drain() {
    dut.in_valid_i = 0;
    dut.out_ready_i = 1;
    tick(8);
  }

  Words entered, left;
};

TEST_F(RtlFifo, ShowsItsFirstWordWithoutBeingAsked) {
  EXPECT_FALSE(dut.out_valid_o);
  offer({7});
  EXPECT_TRUE(dut.out_valid_o);
  EXPECT_EQ(dut.out_data_o, 7);
}

TEST_F(RtlFifo, HoldsAsManyWordsAsItIsDeep) {
  offer({1, 2, 3, 4, 5});
  drain();
  EXPECT_EQ(left, (Words{1, 2, 3, 4}));
}

TEST_F(RtlFifo, WhenFullRefusesAWordEvenWhileOneLeaves) {
  offer({1, 2, 3, 4});
  dut.out_ready_i = 1;
  offer({5, 6});
  EXPECT_EQ(entered, (Words{1, 2, 3, 4, 6}));
}

TEST_F(RtlFifo, KeepsOrderThroughGapsAndBackPressure) {
  for (int cycle = 0; cycle < 1000; ++cycle) {
    dut.in_data_i = static_cast<std::uint8_t>(random.next());
    dut.in_valid_i = random.chance(0.5);
    dut.out_ready_i = random.chance(0.5);
    tick();
  }
  drain();
  EXPECT_GT(entered.size(), 300U);
  EXPECT_EQ(left, entered);
}

TEST_F(RtlFifo, IsEmptiedByReset) {
  offer({1, 2, 3});
  reset();
  EXPECT_FALSE(dut.out_valid_o);
}

class RtlRoundRobin : public BlockTest<Vround_robin> {
 protected:
  static constexpr unsigned kWidth = 5;

  void SetUp() override {
    dut.pick_i = 0;
    reset();
  }

  unsigned pick(unsigned requests) {
    dut.requests_i = static_cast<std::uint8_t>(requests);
    pulse(dut.pick_i);
    return dut.grant_o;
  }
};

TEST_F(RtlRoundRobin, StartsWithTheLowestRequester) { EXPECT_EQ(pick(0b11111), 0U); }

TEST_F(RtlRoundRobin, PicksTheFirstRequesterAfterTheLastInEveryCase) {
  for (unsigned last = 0; last < kWidth; ++last) {
    for (unsigned requests = 1; requests < 1U << kWidth; ++requests) {
      unsigned next = (last + 1) % kWidth;
      while ((requests >> next & 1) == 0) next = (next + 1) % kWidth;
      ASSERT_EQ(pick(1U << last), last);
      ASSERT_EQ(pick(requests), next) << "after " << last << " with requests " << requests;
    }
  }
}

TEST_F(RtlRoundRobin, HoldsItsGrantUntilTheNextPick) {
  pick(0b00100);
  dut.requests_i = 0b11011;
  tick(3);
  EXPECT_EQ(dut.grant_o, 2);
}

TEST_F(RtlRoundRobin, APickWithoutARequestFailsAnAssertion) {
  expect_assertion("picks_a_requester", [&] { pick(0); });
}

class RtlUnanimity : public BlockTest<Vunanimity> {
 protected:
  void SetUp() override {
    dut.voters_i = 0b110;
    dut.enable_i = 1;
    dut.restart_i = 0;
    dut.floor_i = dut.own_i = dut.votes_i[0] = dut.votes_i[1] = dut.votes_i[2] = kFirst;
    reset();
  }

  /// Arguments and result count from kFirst.
  Count count_with(Count own, Count first_voter, Count second_voter, int cycles = 20) {
    dut.own_i = kFirst + own;
    dut.votes_i[1] = kFirst + first_voter;
    dut.votes_i[2] = kFirst + second_voter;
    tick(cycles);
    return dut.count_o - kFirst;
  }
};

TEST_F(RtlUnanimity, TakesOneStepACycle) { EXPECT_EQ(count_with(9, 9, 9, 5), 5U); }

TEST_F(RtlUnanimity, StopsAtTheLowestVote) {
  EXPECT_EQ(count_with(9, 2, 6), 2U);
  EXPECT_EQ(count_with(9, 8, 6), 6U);
}

TEST_F(RtlUnanimity, StopsAtOurOwnCount) { EXPECT_EQ(count_with(4, 9, 9), 4U); }

TEST_F(RtlUnanimity, FollowsOurOwnCountWhenNobodyVotes) {
  dut.voters_i = 0;
  EXPECT_EQ(count_with(5, 0, 0), 5U);
}

TEST_F(RtlUnanimity, WaitsForAVoteThatFell) {
  ASSERT_EQ(count_with(9, 4, 9), 4U);
  EXPECT_EQ(count_with(9, 1, 9), 4U);
  EXPECT_EQ(count_with(9, 7, 9), 7U);
}

TEST_F(RtlUnanimity, DoesNotFallWithOurOwnCount) {
  ASSERT_EQ(count_with(4, 9, 9), 4U);
  EXPECT_EQ(count_with(3, 9, 9), 4U);
}

TEST_F(RtlUnanimity, MovesOnlyToTheFloorWhileDisabled) {
  dut.enable_i = 0;
  dut.floor_i = kFirst + 2;
  EXPECT_EQ(count_with(9, 9, 9), 2U);
}

TEST_F(RtlUnanimity, JumpsToTheFloorWhateverTheVotesAndCountsOnFromThere) {
  dut.floor_i = kFirst + 100;
  EXPECT_EQ(count_with(0, 0, 0, 1), 100U);
  EXPECT_EQ(count_with(109, 103, 109), 103U);
}

TEST_F(RtlUnanimity, FallsToTheFloorOnlyOnARestart) {
  dut.floor_i = kFirst + 2;
  ASSERT_EQ(count_with(9, 9, 9), 9U);
  pulse(dut.restart_i);
  EXPECT_EQ(dut.count_o, kFirst + 2);
}

class RtlEchoTable : public BlockTest<Vecho_table> {
 protected:
  static constexpr Id kSeries = 3;  // and one plain shelf

  void SetUp() override {
    dut.store_i = dut.echo_i = dut.restart_i = 0;
    dut.read_a_i = dut.read_b_i = dut.read_c_i = dut.read_d_i = 0;
    dut.witnesses_i = 0x06'06'06;  // replicas 1 and 2, for each series
    for (Id series = 0; series < kSeries; ++series) dut.floor_i[series] = kFirst;
    reset();
  }

  void store(Id series, std::initializer_list<std::uint8_t> entries) {
    for (const std::uint8_t entry : entries) store_at(series, dut.stored_o[series], entry);
  }

  void store_at(Id shelf, Count number, std::uint8_t entry) {
    dut.store_shelf_i = shelf;
    dut.store_number_i = number;
    dut.store_entry_i = entry;
    pulse(dut.store_i);
  }

  /// A valid `table_read_t`.
  static std::uint64_t read_of(std::uint64_t shelf, Count number) {
    return 1ULL << 36 | shelf << 32 | number;
  }

  std::uint8_t read(Id shelf, Count number) {
    dut.read_a_i = read_of(shelf, number);
    tick();
    dut.read_a_i = 0;
    return dut.entry_a_o;
  }

  /// Back to back, with numbers that count up from `number`.
  void echo(Id series, Id witness, Count number, std::initializer_list<std::uint8_t> entries) {
    dut.echo_series_i = series;
    dut.echo_witness_i = witness;
    for (const std::uint8_t entry : entries) {
      dut.echo_number_i = number++;
      dut.echo_entry_i = entry;
      pulse(dut.echo_i);
    }
  }

  Count agreed(Id series) {
    tick(10);
    return dut.agreed_o[series] - kFirst;
  }
};

TEST_F(RtlEchoTable, KeepsTheLastEntriesOfEachSeriesForFourReaders) {
  store(0, {10, 11, 12, 13, 14, 15});
  store(1, {20});
  EXPECT_EQ(dut.stored_o[0], kFirst + 6);
  EXPECT_EQ(dut.stored_o[1], kFirst + 1);

  dut.read_a_i = read_of(0, kFirst + 2);
  dut.read_b_i = read_of(0, kFirst + 5);
  dut.read_c_i = read_of(1, kFirst);
  dut.read_d_i = read_of(0, kFirst + 3);
  tick();
  EXPECT_EQ(dut.entry_a_o, 12);
  EXPECT_EQ(dut.entry_b_o, 15);
  EXPECT_EQ(dut.entry_c_o, 20);
  EXPECT_EQ(dut.entry_d_o, 13);
}

TEST_F(RtlEchoTable, HoldsAnAnswerWhileItsEntryIsOverwritten) {
  store(0, {10});
  read(0, kFirst);
  store(0, {11, 12, 13, 14, 15});
  EXPECT_EQ(dut.entry_a_o, 10);
}

TEST_F(RtlEchoTable, AgreesOnWhatEveryWitnessHasEchoed) {
  store(0, {1, 2, 3, 4});
  store(1, {1, 2, 3, 4});
  echo(1, 1, kFirst, {1, 2, 3, 4});
  EXPECT_EQ(agreed(1), 0U);
  echo(1, 2, kFirst, {1, 2});
  EXPECT_EQ(agreed(1), 2U);
  echo(1, 2, kFirst + 2, {3, 4});
  EXPECT_EQ(agreed(1), 4U);
  EXPECT_EQ(agreed(0), 0U);
}

TEST_F(RtlEchoTable, ADifferingEchoEndsItsWitnessesCount) {
  store(0, {1, 2, 3, 4});
  echo(0, 1, kFirst, {1, 2, 3, 4});
  echo(0, 2, kFirst, {1, 9, 3, 4});
  EXPECT_EQ(agreed(0), 1U);
}

TEST_F(RtlEchoTable, AnOutsiderCannotStandInForAWitness) {
  store(0, {1});
  echo(0, 0, kFirst, {1});
  echo(0, 1, kFirst, {1});
  EXPECT_EQ(agreed(0), 0U);
}

TEST_F(RtlEchoTable, IgnoresAStoreThatIsNotItsSeriesNext) {
  store(0, {10});
  store_at(0, kFirst, 11);
  store_at(0, kFirst + 4, 12);
  EXPECT_EQ(dut.stored_o[0], kFirst + 1);
  EXPECT_EQ(read(0, kFirst), 10);
}

TEST_F(RtlEchoTable, APlainShelfTakesAnyNumberAndDisturbsNoSeries) {
  store(0, {10});
  store_at(kSeries, kFirst + 4, 11);
  EXPECT_EQ(read(kSeries, kFirst + 4), 11);
  EXPECT_EQ(read(0, kFirst), 10);
  EXPECT_EQ(dut.stored_o[0], kFirst + 1);
}

TEST_F(RtlEchoTable, BothCountsJumpToTheFloorAndGoOnFromThere) {
  dut.floor_i[1] = kFirst + 50;
  EXPECT_EQ(agreed(1), 50U);
  EXPECT_EQ(dut.stored_o[1], kFirst + 50);
  store(1, {1});
  echo(1, 1, kFirst + 50, {1});
  EXPECT_EQ(agreed(1), 50U);
  echo(1, 2, kFirst + 50, {1});
  EXPECT_EQ(agreed(1), 51U);
  EXPECT_EQ(agreed(0), 0U);
}

TEST_F(RtlEchoTable, AWitnessCountsAgainOnceTheFloorPassesItsDifferingEcho) {
  store(0, {1, 2, 3, 4});
  echo(0, 1, kFirst, {1, 2, 3, 4});
  echo(0, 2, kFirst, {1, 9});
  dut.floor_i[0] = kFirst + 2;
  ASSERT_EQ(agreed(0), 2U);
  echo(0, 2, kFirst + 2, {3, 4});
  EXPECT_EQ(agreed(0), 4U);
}

TEST_F(RtlEchoTable, ARestartForgetsTheEntriesAndEchoesAboveTheFloor) {
  store(0, {1, 2, 3});
  for (const Id witness : {Id{1}, Id{2}}) echo(0, witness, kFirst, {1, 2, 3});
  dut.floor_i[0] = kFirst + 1;
  ASSERT_EQ(agreed(0), 3U);
  pulse(dut.restart_i);
  EXPECT_EQ(dut.stored_o[0], kFirst + 1);
  store(0, {7, 8});
  EXPECT_EQ(agreed(0), 1U);
  for (const Id witness : {Id{1}, Id{2}}) echo(0, witness, kFirst + 1, {7, 8});
  EXPECT_EQ(agreed(0), 3U);
}

TEST_F(RtlEchoTable, AnEchoBeforeItsOriginalFailsAnAssertion) {
  expect_assertion("echo_follows_original", [&] { echo(0, 1, kFirst, {1}); });
}

class RtlLease : public BlockTest<Vlease> {
 protected:
  void SetUp() override {
    dut.busy_i = 0;
    reset();
  }

  unsigned owner_with(std::uint8_t busy, int cycles = 1) {
    dut.busy_i = busy;
    tick(cycles);
    return dut.owner_o;
  }
};

TEST_F(RtlLease, RestsAtTheFirstClient) {
  EXPECT_EQ(dut.owner_o, 0);
  ASSERT_EQ(owner_with(0b010), 1U);
  EXPECT_EQ(owner_with(0b000), 0U);
}

TEST_F(RtlLease, StaysWithAClientForAsLongAsItIsBusy) {
  EXPECT_EQ(owner_with(0b111, 10), 0U);
  ASSERT_EQ(owner_with(0b110), 1U);
  EXPECT_EQ(owner_with(0b111, 10), 1U);
}

TEST_F(RtlLease, GoesRoundWhenEachOwnerPauses) {
  for (unsigned turn = 0; turn < 6; ++turn) {
    const auto others = static_cast<std::uint8_t>(0b111U & ~(1U << turn % 3));
    EXPECT_EQ(owner_with(others), (turn + 1) % 3);
  }
}

class RtlTimer : public BlockTest<Vtimer> {
 protected:
  static constexpr int kLimit = 10;

  void SetUp() override {
    dut.limit_i = kLimit;
    dut.clear_i = 0;
    reset();
  }

  void expect_to_expire_after(int cycles) {
    tick(cycles);
    EXPECT_FALSE(dut.expired_o);
    tick();
    EXPECT_TRUE(dut.expired_o);
  }
};

TEST_F(RtlTimer, ExpiresAtItsLimitAndStaysSo) {
  expect_to_expire_after(kLimit);
  tick(3 * kLimit);
  EXPECT_TRUE(dut.expired_o);
}

TEST_F(RtlTimer, StartsAgainWhenCleared) {
  for (const int cycles : {4, 3 * kLimit}) {
    tick(cycles);
    pulse(dut.clear_i);
    expect_to_expire_after(kLimit);
    pulse(dut.clear_i);
  }
}

class RtlInbox : public BlockTest<Vinbox> {
 protected:
  using Peers = std::vector<int>;

  void SetUp() override {
    dut.add_i = dut.take_i = dut.put_back_i = 0;
    reset();
  }

  void add(std::uint8_t peers) {
    dut.add_i = peers;
    tick();
    dut.add_i = 0;
  }

  /// Takes whoever is offered, up to `most`.
  Peers take(std::size_t most = 20) {
    Peers peers;
    for (int cycle = 0; cycle < 40 && peers.size() < most; ++cycle) {
      dut.take_i = dut.ready_o;
      if (dut.ready_o) peers.push_back(dut.next_o);
      tick();
    }
    dut.take_i = 0;
    return peers;
  }
};

TEST_F(RtlInbox, OffersEachReplicaOnceHoweverOftenItWasAdded) {
  EXPECT_EQ(take(), Peers{});
  add(0b100'0100);
  add(0b101'0100);
  EXPECT_EQ(take(), (Peers{2, 4, 6}));
}

TEST_F(RtlInbox, HoldsItsOfferUntilItIsTaken) {
  add(0b1000);
  tick();
  add(0b1'0110);
  tick(5);
  EXPECT_EQ(take(), (Peers{3, 4, 1, 2}));
}

TEST_F(RtlInbox, AReplicaThatIsPutBackWaitsItsTurn) {
  add(0b0110);
  ASSERT_EQ(take(1), Peers{1});
  tick(5);
  EXPECT_EQ(dut.taken_o, 1);
  pulse(dut.put_back_i);
  EXPECT_EQ(take(), (Peers{2, 1}));
  pulse(dut.put_back_i);
  EXPECT_EQ(take(), Peers{1});
}

TEST_F(RtlInbox, AReplicaThatIsAddedWhileItIsTakenStaysButWaitsItsTurn) {
  add(0b0110);
  tick();
  dut.add_i = 0b0010;
  ASSERT_EQ(take(1), Peers{1});
  dut.add_i = 0;
  EXPECT_EQ(take(), (Peers{2, 1}));
}

}  // namespace
}  // namespace ubft
