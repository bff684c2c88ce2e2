#include <Vecho_table.h>
#include <Vfifo.h>
#include <Vround_robin.h>
#include <Vunanimity.h>
#include <gtest/gtest-spi.h>

#include <vector>

#include "tests/rtl/bench.hpp"

namespace ubft {
namespace {

class RtlFifo : public Bench<Vfifo> {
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

class RtlRoundRobin : public Bench<Vround_robin> {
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
  pick(0);
  expect_assertion("picks_a_requester");
}

using RtlBench = RtlRoundRobin;

TEST_F(RtlBench, FailsATestOnAnyAssertionButTheExpectedOne) {
  pick(0);
  EXPECT_NONFATAL_FAILURE(TearDown(), "rtl.assertion");
  expect_assertion("another_assertion");
  EXPECT_NONFATAL_FAILURE(TearDown(), "picks_a_requester");
  expect_assertion("picks_a_requester");
}

class RtlUnanimity : public Bench<Vunanimity> {
 protected:
  void SetUp() override {
    dut.voters_i = 0b110;
    dut.own_i = dut.votes_i[0] = dut.votes_i[1] = dut.votes_i[2] = kFirst;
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

TEST_F(RtlUnanimity, OurOwnCountFallingFailsAnAssertion) {
  count_with(4, 4, 4);
  count_with(3, 4, 4, 1);
  expect_assertion("own_count_never_falls");
}

class RtlEchoTable : public Bench<Vecho_table> {
 protected:
  void SetUp() override {
    dut.store_i = dut.echo_i = dut.read_a_i = dut.read_b_i = dut.read_c_i = 0;
    dut.witnesses_i[0] = dut.witnesses_i[1] = 0b110;
    reset();
  }

  void store(Id series, std::initializer_list<std::uint8_t> entries) {
    dut.store_series_i = series;
    for (const std::uint8_t entry : entries) {
      dut.store_entry_i = entry;
      pulse(dut.store_i);
    }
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

TEST_F(RtlEchoTable, KeepsTheLastEntriesOfEachSeriesForThreeReaders) {
  store(0, {10, 11, 12, 13, 14, 15});
  store(1, {20});
  EXPECT_EQ(dut.stored_o[0], kFirst + 6);
  EXPECT_EQ(dut.stored_o[1], kFirst + 1);

  dut.read_a_i = dut.read_b_i = dut.read_c_i = 1;
  dut.read_a_series_i = dut.read_b_series_i = 0;
  dut.read_c_series_i = 1;
  dut.read_a_number_i = kFirst + 2;
  dut.read_b_number_i = kFirst + 5;
  dut.read_c_number_i = kFirst;
  tick();
  EXPECT_EQ(dut.read_a_entry_o, 12);
  EXPECT_EQ(dut.read_b_entry_o, 15);
  EXPECT_EQ(dut.read_c_entry_o, 20);
}

TEST_F(RtlEchoTable, HoldsAnAnswerWhileItsEntryIsOverwritten) {
  store(0, {10});
  dut.read_a_series_i = 0;
  dut.read_a_number_i = kFirst;
  pulse(dut.read_a_i);
  store(0, {11, 12, 13, 14, 15});
  EXPECT_EQ(dut.read_a_entry_o, 10);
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

TEST_F(RtlEchoTable, AnEchoBeforeItsOriginalFailsAnAssertion) {
  echo(0, 1, kFirst, {1});
  expect_assertion("echo_follows_original");
}

}  // namespace
}  // namespace ubft
