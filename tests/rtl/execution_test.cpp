#include <Vexecutor.h>
#include <Vlogger.h>

#include <algorithm>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "models/words.hpp"
#include "tests/rtl/lines.hpp"

namespace ubft {
namespace {

using Decisions = std::vector<Decision>;

/// The proposals of these batches, numbered from `k`.
Decisions numbered(Count k, std::initializer_list<Line> batches) {
  Decisions decisions;
  for (const Line& body : batches) {
    for (unsigned i = 0; i < line::kSize.get(body.bytes); ++i) {
      decisions.push_back({.k = k++, .m = static_cast<Count>(line::value(i).get(body.bytes))});
    }
  }
  return decisions;
}

class RtlExecutor : public BlockTest<Vexecutor> {
 protected:
  static constexpr Id kSelf = 1;
  static constexpr Id kPeer = 2;

  void SetUp() override {
    dut.self_i = kSelf;
    dut.window_i = kWindow;
    dut.life_i = kFirstLife;
    dut.decided_i = kFirst;
    dut.restart_i = dut.decided_fast_i = 0;
    reset();
  }

  void sample() override {
    if (dut.fetch_o) answer_ = slots_.at(dut.executed_o - kFirst);
    const Decision decision = Decision::unpack(get(dut.decision_o, {0, 64}).bytes);
    if (dut.own_fence_o) own_fences.push_back(dut.fence_o);
    if (dut.own_valid_o && dut.own_ready_i) own.push_back(decision);
    if (dut.remote_valid_o && dut.remote_ready_i) {
      remote.push_back(decision);
      slowly.push_back(dut.slowly_o);
    }
    if (const Burst burst(dut.burst_o); burst.valid && dut.burst_ready_i) {
      EXPECT_EQ(burst.lines, 1U);
      read_ = burst.address;
    }
  }

  void drive() override {
    put(dut.batch_i, kBatch, answer_);
    dut.own_ready_i = random.chance(own_chance);
    dut.remote_ready_i = random.chance(remote_chance);
    dut.burst_ready_i = random.chance(0.5);
    dut.rvalid_i = read_.has_value();
    if (!read_) return;
    dut.rerror_i = failing;
    put(dut.rdata_i, kBatch, failing ? batch(kSelf, kFirst) : log_.at(*read_));
    read_.reset();
  }

  /// Decides more slots, and gives the executor its time.
  void decide(std::initializer_list<Line> batches) {
    slots_.insert(slots_.end(), batches);
    dut.decided_i = kFirst + static_cast<Count>(slots_.size());
    tick(100);
  }

  /// As the fast path does.
  void decide_fast(const Line& body) {
    slots_.push_back(body);
    ++dut.decided_i;
    pulse(dut.decided_fast_i);
  }

  /// Restarts above these slots, which are then only in the log.
  void restart_above(std::initializer_list<Line> batches) {
    dut.base_i = kFirst;
    for (const Line& body : batches) log_[log_address(dut.base_i++)] = body;
    pulse(dut.restart_i);
  }

  bool failing = false;     // the log's memory
  std::vector<int> slowly;  // of each remote decision
  std::vector<int> own_fences;
  double own_chance = 1;
  double remote_chance = 1;
  Decisions own, remote;

 private:
  std::vector<Line> slots_;
  std::map<std::uint64_t, Line> log_;
  std::optional<std::uint64_t> read_;
  Line answer_;
};

TEST_F(RtlExecutor, OwnAndRemoteProposalsShareOneNumberingButNotAPort) {
  decide({batch(kSelf, kFirst, 2), batch(kPeer, kFirst, 3), batch(0, kFirst, 1)});
  EXPECT_EQ(own, numbered(kFirst, {batch(kSelf, kFirst, 2)}));
  EXPECT_EQ(remote, numbered(kFirst + 2, {batch(kPeer, kFirst, 3), batch(0, kFirst, 1)}));
  EXPECT_EQ(dut.executed_o, kFirst + 3);
}

TEST_F(RtlExecutor, ExecutesBatchesOfEverySizeThroughBackPressure) {
  own_chance = remote_chance = 0.3;
  Count k = kFirst;
  for (unsigned size = 1; size <= line::kBatchSize; ++size) {
    for (const Id origin : {kSelf, kPeer}) {
      const Line body = batch(origin, kFirst + size - 1, size);
      decide({body});
      EXPECT_EQ(std::exchange(origin == kSelf ? own : remote, {}), numbered(k, {body}));
      EXPECT_EQ(dut.executed_batches_o[origin], kFirst + size);
      k += size;
    }
  }
}

TEST_F(RtlExecutor, SkipsADuplicateWithoutTakingAK) {
  decide({batch(kPeer, kFirst), batch(kPeer, kFirst), batch(kPeer, kFirst + 1)});
  EXPECT_EQ(remote, numbered(kFirst, {batch(kPeer, kFirst), batch(kPeer, kFirst + 1)}));
  EXPECT_EQ(dut.executed_o, kFirst + 3);
  EXPECT_EQ(dut.executed_batches_o[kPeer], kFirst + 2);
}

TEST_F(RtlExecutor, SkipsABatchThatJumpsItsOriginsQueue) {
  decide({batch(kPeer, kFirst + 1), batch(kPeer, kFirst)});
  EXPECT_EQ(remote, numbered(kFirst, {batch(kPeer, kFirst)}));
  EXPECT_EQ(dut.executed_batches_o[kPeer], kFirst + 1);
}

TEST_F(RtlExecutor, AFenceGivesNoDecisionAndUsesUpTheSerialsOfAnEarlierLife) {
  const Line first_after = batch(kPeer, kFirst + line::kFenceSerials);
  decide({fence(kPeer, kFirst, 1), batch(kPeer, kFirst + 1), first_after});
  EXPECT_EQ(remote, numbered(kFirst, {first_after}));
  EXPECT_EQ(own_fences, std::vector<int>{});
}

TEST_F(RtlExecutor, WhileRejoiningItGivesOurOldBatchesAsRemoteAndReportsOurFences) {
  dut.life_i = kRejoining;
  decide({batch(kSelf, kFirst), fence(kSelf, kFirst, 6), fence(kSelf, kFirst + 1, 7)});
  EXPECT_EQ(remote, numbered(kFirst, {batch(kSelf, kFirst)}));
  EXPECT_EQ(own_fences, std::vector{7});
}

TEST_F(RtlExecutor, CountsEachOriginsWrapsEvenIfAFenceLeapsOverOne) {
  decide({batch(0, kFirst), batch(0, kFirst + 1), fence(kPeer, kFirst, 1)});
  EXPECT_EQ(dut.wraps_o, 1ULL << 16 * kPeer);
  decide({batch(0, kFirst + 2)});
  EXPECT_EQ(dut.wraps_o, 1ULL << 16 * kPeer | 1);
}

TEST_F(RtlExecutor, AStalledPortHoldsItsSlotAndAllLaterOnes) {
  own_chance = 0;
  decide({batch(kSelf, kFirst, 1), batch(kPeer, kFirst, 1)});
  EXPECT_TRUE(dut.own_valid_o);
  EXPECT_EQ(remote, Decisions{});
  EXPECT_EQ(dut.executed_o, kFirst);
  EXPECT_EQ(dut.executed_batches_o[kSelf], kFirst);

  own_chance = 1;
  tick(20);
  EXPECT_EQ(own, numbered(kFirst, {batch(kSelf, kFirst, 1)}));
  EXPECT_EQ(dut.executed_o, kFirst + 2);
}

TEST_F(RtlExecutor, SaysWhichPathDecidedEachProposalHoweverLateItIsTaken) {
  remote_chance = 0;
  decide_fast(batch(kPeer, kFirst, 2));
  decide({batch(kPeer, kFirst + 1, 2)});
  decide_fast(batch(kPeer, kFirst + 2, 1));
  remote_chance = 1;
  tick(30);
  EXPECT_EQ(slowly, (std::vector{0, 0, 1, 1, 0}));
}

TEST_F(RtlExecutor, ForgetsASlotsPathBeforeItsPlaceIsUsedAgain) {
  for (Count i = 0; i < kSlotWindow; ++i) decide_fast(batch(kPeer, kFirst + i, 1));
  tick(4 * kSlotWindow);
  ASSERT_EQ(slowly, std::vector<int>(kSlotWindow, 0));
  decide({batch(kPeer, kFirst + kSlotWindow, 1)});
  EXPECT_EQ(slowly.back(), 1);
}

TEST_F(RtlExecutor, TakesSlotsBelowARestartsBaseFromTheLogAndTheRestFromTheChip) {
  const Line stale = batch(kSelf, kFirst);
  restart_above({batch(kPeer, kFirst), batch(0, kFirst, 2)});
  EXPECT_TRUE(dut.draining_o);
  decide({stale, stale, batch(kPeer, kFirst + 1)});
  EXPECT_EQ(remote, numbered(kFirst, {batch(kPeer, kFirst), batch(0, kFirst, 2),
                                      batch(kPeer, kFirst + 1)}));
  EXPECT_FALSE(dut.draining_o);
}

TEST_F(RtlExecutor, ReadsTheLogAgainAfterAnError) {
  failing = true;
  restart_above({batch(kPeer, kFirst)});
  decide({Line{}});
  EXPECT_EQ(dut.executed_o, kFirst);
  failing = false;
  tick(50);
  EXPECT_EQ(own, Decisions{});
  EXPECT_EQ(remote, numbered(kFirst, {batch(kPeer, kFirst)}));
}

TEST_F(RtlExecutor, ARestartWithNothingLeftBelowItsBaseDrainsNothing) {
  decide({batch(kPeer, kFirst)});
  restart_above({batch(kPeer, kFirst)});
  EXPECT_FALSE(dut.draining_o);
}

TEST_F(RtlExecutor, AnEmptyDecidedBatchFailsAnAssertion) {
  expect_assertion("decided_batch_is_well_formed", [&] { decide({batch(kPeer, kFirst + 1, 0)}); });
}

/// Before a memory that stalls at random. The helpers count slots from kFirst.
class RtlLogger : public BlockTest<Vlogger> {
 protected:
  using Addresses = std::vector<std::uint64_t>;

  void SetUp() override {
    dut.window_i = kWindow;
    dut.locked_i = kFirst;
    dut.restart_i = 0;
    reset();
  }

  void sample() override {
    if (dut.write_o && dut.write_ready_i) {
      EXPECT_EQ(dut.write_address_o, log_address(fetched_)) << "it writes what it last fetched";
      writes.push_back(dut.write_address_o);
    }
    if (dut.fetch_o) fetched_ = dut.fetch_slot_o;
  }

  void drive() override {
    dut.write_ready_i = random.chance(0.5);
    dut.written_i = answered_ < std::min(writes.size(), answers);
    dut.write_failed_i = answered_ == refused;
    answered_ += dut.written_i;
  }

  Count logged_of(Count locked) {
    dut.locked_i = kFirst + locked;
    tick(100);
    return dut.logged_o - kFirst;
  }

  static Addresses slots(std::initializer_list<Count> indices) {
    Addresses addresses;
    for (const Count index : indices) addresses.push_back(log_address(kFirst + index));
    return addresses;
  }

  Addresses writes;
  std::size_t answers = SIZE_MAX;  // how many writes memory answers
  std::size_t refused = SIZE_MAX;  // which one it refuses

 private:
  std::size_t answered_ = 0;
  Count fetched_ = 0;
};

TEST_F(RtlLogger, WritesEachLockedSlotOnceAndRoundTheEndOfTheLog) {
  EXPECT_EQ(logged_of(5), 5U);
  EXPECT_EQ(writes, slots({0, 1, 2, 3, 4}));
}

TEST_F(RtlLogger, CountsOnlyWritesThatWereAnsweredButDoesNotWaitForThem) {
  answers = 2;
  EXPECT_EQ(logged_of(5), 2U);
  EXPECT_EQ(writes.size(), 5U);
}

TEST_F(RtlLogger, GoesBackToARefusedWrite) {
  answers = 0;
  logged_of(4);
  refused = 1;
  answers = 4;
  EXPECT_EQ(logged_of(4), 1U);
  answers = SIZE_MAX;
  EXPECT_EQ(logged_of(4), 4U);
  EXPECT_EQ(writes, slots({0, 1, 2, 3, 1, 2, 3}));
}

TEST_F(RtlLogger, StartsAgainAtTheBaseOfARestart) {
  logged_of(3);
  dut.base_i = kFirst + 1;
  pulse(dut.restart_i);
  EXPECT_EQ(logged_of(2), 2U);
  EXPECT_EQ(writes, slots({0, 1, 2, 1}));
}

TEST_F(RtlLogger, ARestartBeforeAllIsLoggedFailsAnAssertion) {
  answers = 0;
  logged_of(1);
  expect_assertion("restarts_when_idle", [&] { pulse(dut.restart_i); });
}

}  // namespace
}  // namespace ubft
