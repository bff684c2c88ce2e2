#include <Vexecutor.h>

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

class RtlExecutor : public Bench<Vexecutor> {
 protected:
  static constexpr Id kSelf = 1;
  static constexpr Id kPeer = 2;

  void SetUp() override {
    dut.self_i = kSelf;
    dut.decided_i = kFirst;
    reset();
  }

  void sample() override {
    if (dut.fetch_o) answer_ = slots_.at(dut.executed_o - kFirst);
    const Decision decision = Decision::unpack(get(dut.decision_o, {0, 64}).bytes);
    if (dut.own_valid_o && dut.own_ready_i) own.push_back(decision);
    if (dut.remote_valid_o && dut.remote_ready_i) remote.push_back(decision);
  }

  void drive() override {
    put(dut.batch_i, kBatch, answer_);
    dut.own_ready_i = random.chance(own_chance);
    dut.remote_ready_i = random.chance(remote_chance);
  }

  /// Decides more slots, and gives the executor its time.
  void decide(std::initializer_list<Line> batches) {
    slots_.insert(slots_.end(), batches);
    dut.decided_i = kFirst + static_cast<Count>(slots_.size());
    tick(100);
  }

  double own_chance = 1;
  double remote_chance = 1;
  Decisions own, remote;

 private:
  std::vector<Line> slots_;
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

TEST_F(RtlExecutor, AnEmptyDecidedBatchFailsAnAssertion) {
  decide({batch(kPeer, kFirst + 1, 0)});
  expect_assertion("decided_batch_is_well_formed");
}

}  // namespace
}  // namespace ubft
