#include <Vpromises.h>
#include <Vproposer.h>
#include <Vvalidator.h>

#include <vector>

#include "tests/rtl/lines.hpp"

namespace ubft {
namespace {

constexpr Id kReplicas = 3;

using Lines = std::vector<Line>;

Line nth_prepare(Id origin, Count index) { return prepare(batch(origin, kFirst + index)); }

class RtlProposer : public Bench<Vproposer> {
 protected:
  void SetUp() override {
    dut.leading_i = 1;
    dut.view_i = kCurrentView;
    echoed({0, 0, 0});
    reset();
  }

  void sample() override {
    if (dut.fetch_o) answer_ = batch(dut.fetch_origin_o, dut.fetch_serial_o);
    if (dut.prepare_valid_o) prepares_.push_back(get(dut.prepare_o, kBody));
  }

  void drive() override {
    put(dut.batch_i, kBatch, answer_);
    dut.room_i = prepares_.size() < window;
  }

  void echoed(const std::array<Count, kReplicas>& counts) {
    for (Id origin = 0; origin < kReplicas; ++origin)
      dut.echoed_i[origin] = kFirst + counts[origin];
  }

  const Lines& prepared() {
    tick(100);
    return prepares_;
  }

  std::size_t window = kSlotWindow;

 private:
  Line answer_;
  Lines prepares_;
};

TEST_F(RtlProposer, PreparesEachEchoedBatchOnceAndInOrder) {
  echoed({0, 4, 0});
  EXPECT_EQ(prepared(),
            (Lines{nth_prepare(1, 0), nth_prepare(1, 1), nth_prepare(1, 2), nth_prepare(1, 3)}));
}

TEST_F(RtlProposer, ServesOriginsInTurn) {
  echoed({3, 1, 2});
  EXPECT_EQ(prepared(), (Lines{nth_prepare(0, 0), nth_prepare(1, 0), nth_prepare(2, 0),
                               nth_prepare(0, 1), nth_prepare(2, 1), nth_prepare(0, 2)}));
}

TEST_F(RtlProposer, FillsTheWindowAndNoMore) {
  window = 4;
  echoed({9, 9, 9});
  EXPECT_EQ(prepared().size(), 4U);
  ++window;
  ASSERT_EQ(prepared().size(), 5U);
  EXPECT_EQ(prepared().back(), nth_prepare(1, 1));
}

TEST_F(RtlProposer, AFollowerPreparesNothing) {
  dut.leading_i = 0;
  echoed({1, 1, 1});
  EXPECT_EQ(prepared(), Lines{});
}

/// Its pool holds what batch() makes, from `executed_i` up to `stored_i`.
class RtlValidator : public Bench<Vvalidator> {
 protected:
  static constexpr Id kLeader = 0;
  static constexpr Id kOrigin = 2;

  void SetUp() override {
    dut.leader_i = kLeader;
    dut.view_i = kCurrentView;
    dut.delivered_i = kFirst;
    for (Id origin = 0; origin < kReplicas; ++origin) hold(origin, 0, 0);
    slots_.clear();
    reset();
  }

  void sample() override {
    if (dut.fetch_prepare_o) prepare_ = slots_.at(dut.validated_o - kFirst);
    if (dut.fetch_request_o) request_ = batch(dut.fetch_origin_o, dut.fetch_serial_o);
  }

  void drive() override {
    put(dut.prepare_i, kBody, prepare_);
    put(dut.request_i, kBatch, request_);
  }

  void hold(Id origin, Count executed, Count stored) {
    dut.executed_i[origin] = kFirst + executed;
    dut.stored_i[origin] = kFirst + stored;
  }

  /// Delivers more PREPAREs, and tells how many of all so far are validated.
  Count validated(std::initializer_list<Line> prepares = {}) {
    slots_.insert(slots_.end(), prepares);
    dut.delivered_i = kFirst + static_cast<Count>(slots_.size());
    tick(50);
    return dut.validated_o - kFirst;
  }

  /// Whether, after a reset, `bad` stops validation between two good PREPAREs.
  bool stops_at(const Line& bad) {
    SetUp();
    hold(kOrigin, 0, 5);
    return validated({nth_prepare(kLeader, 0), bad, nth_prepare(kLeader, 1)}) == 1;
  }

 private:
  Lines slots_;
  Line prepare_, request_;
};

TEST_F(RtlValidator, AcceptsTheLeadersOwnBatchesOfEverySizeUnseen) {
  for (unsigned size = 1; size <= line::kBatchSize; ++size) {
    EXPECT_EQ(validated({prepare(batch(kLeader, size, size))}), size);
  }
}

TEST_F(RtlValidator, AcceptsBatchesThatEqualTheirOriginsCopy) {
  hold(1, 0, 1);
  hold(kOrigin, 0, 4);
  EXPECT_EQ(validated({nth_prepare(kOrigin, 0), nth_prepare(1, 0), nth_prepare(kOrigin, 1),
                       nth_prepare(kOrigin, 2), nth_prepare(kOrigin, 3)}),
            5U);
}

TEST_F(RtlValidator, WaitsForABatchThatOutranItsRequest) {
  hold(kOrigin, 0, 3);
  EXPECT_EQ(validated({nth_prepare(kOrigin, 3)}), 0U);
  hold(kOrigin, 0, 4);
  EXPECT_EQ(validated(), 1U);
}

TEST_F(RtlValidator, StopsAtAnInventedBatch) { EXPECT_TRUE(stops_at(nth_prepare(1, 0))); }

TEST_F(RtlValidator, StopsAtABatchWithAnyBitOfAProposalAltered) {
  ASSERT_FALSE(stops_at(nth_prepare(kOrigin, 0)));
  for (unsigned bit = line::value(0).offset; bit < line::kOrigin.offset; ++bit) {
    ASSERT_TRUE(stops_at(flipped(nth_prepare(kOrigin, 0), bit))) << "bit " << bit;
  }
}

TEST_F(RtlValidator, StopsAtABatchThatWasCutShort) {
  EXPECT_TRUE(stops_at(with(nth_prepare(kOrigin, 0), line::kSize, line::kBatchSize - 1)));
}

TEST_F(RtlValidator, StopsAtAnIllegalSizeEvenFromTheLeader) {
  for (const unsigned size : {0U, 7U, 9U, 15U}) {
    EXPECT_TRUE(stops_at(with(nth_prepare(kLeader, 1), line::kSize, size))) << "size " << size;
  }
}

TEST_F(RtlValidator, StopsAtAnOriginThatDoesNotExist) {
  // An old serial would pass for any origin that does.
  for (Id origin = kReplicas; origin < 16; ++origin) {
    EXPECT_TRUE(stops_at(prepare(batch(origin, kFirst - 1)))) << "origin " << int{origin};
  }
}

TEST_F(RtlValidator, StopsAtAnotherTopic) {
  EXPECT_TRUE(stops_at(with(nth_prepare(kLeader, 1), line::kTopic, line::kPrepare + 1)));
}

TEST_F(RtlValidator, StopsAtAnotherView) {
  EXPECT_TRUE(stops_at(with(nth_prepare(kLeader, 1), line::kView, kCurrentView - 1)));
  EXPECT_TRUE(stops_at(with(nth_prepare(kLeader, 1), line::kView, kCurrentView + 1)));
}

TEST_F(RtlValidator, AcceptsAnyBatchWhoseSerialWasAlreadyExecuted) {
  hold(kOrigin, 3, 5);
  EXPECT_EQ(validated({altered(nth_prepare(kOrigin, 2)), altered(nth_prepare(kOrigin, 3))}), 1U);
}

// Otherwise a replica that executes late would stay behind those that had already done so.
TEST_F(RtlValidator, AcceptsAnAlteredBatchOnceItsSerialIsExecuted) {
  ASSERT_TRUE(stops_at(altered(nth_prepare(kOrigin, 0))));
  hold(kOrigin, 1, 5);
  EXPECT_EQ(validated(), 3U);
}

/// Replica 1 of three. The helpers count slots from kFirst.
class RtlPromises : public Bench<Vpromises> {
 protected:
  /// will_certify, will_commit and decided.
  using Progress = std::array<Count, 3>;
  static constexpr Count kHalfRange = 0x8000'0000;

  void SetUp() override {
    dut.self_i = 1;
    dut.view_i = kCurrentView;
    dut.received_i = 0;
    validate(0);
    reset();
  }

  void validate(Count slots) { dut.validated_i = kFirst + slots; }

  void hear(Id peer, Count will_certify, Count will_commit, std::uint16_t view = kCurrentView) {
    const Line body = promises(kFirst + will_certify, kFirst + will_commit);
    dut.received_sender_i = peer;
    put(dut.received_promises_i, kPromises, with(body, line::kPromisesView, view));
    pulse(dut.received_i);
  }

  Progress progress() {
    tick(30);
    const Line own = get(dut.promises_o, kPromises);
    EXPECT_EQ(line::kPromisesView.get(own.bytes), kCurrentView);
    return {static_cast<Count>(line::kWillCertify.get(own.bytes)) - kFirst,
            static_cast<Count>(line::kWillCommit.get(own.bytes)) - kFirst, dut.decided_o - kFirst};
  }
};

TEST_F(RtlPromises, GoToEveryPeer) { EXPECT_EQ(dut.peers_o, 0b101); }

TEST_F(RtlPromises, EachStepWaitsForEveryReplica) {
  validate(9);
  hear(0, 8, 8);
  EXPECT_EQ(progress(), (Progress{9, 0, 0}));
  hear(2, 6, 0);
  EXPECT_EQ(progress(), (Progress{9, 6, 0}));
  hear(2, 9, 5);
  EXPECT_EQ(progress(), (Progress{9, 8, 5}));
}

TEST_F(RtlPromises, APromiseThatOutrunsThePrepareIsKeptForIt) {
  hear(0, 5, 5);
  hear(2, 5, 5);
  EXPECT_EQ(progress(), (Progress{0, 0, 0}));
  validate(4);
  EXPECT_EQ(progress(), (Progress{4, 4, 4}));
}

TEST_F(RtlPromises, APeersWillCommitDoesNotStandInForItsWillCertify) {
  validate(5);
  hear(0, 5, 5);
  hear(2, 1, 5);
  EXPECT_EQ(progress(), (Progress{5, 1, 1}));
}

TEST_F(RtlPromises, APromiseForAnotherViewDoesNotCount) {
  validate(5);
  hear(0, 5, 5);
  hear(2, 5, 5, kCurrentView + 1);
  hear(2, 5, 5, kCurrentView - 1);
  EXPECT_EQ(progress(), (Progress{5, 0, 0}));
}

TEST_F(RtlPromises, APeerThatRegressesUndoesNothing) {
  validate(9);
  hear(0, 9, 9);
  hear(2, 5, 4);
  ASSERT_EQ(progress(), (Progress{9, 5, 4}));
  hear(2, 1, 1);
  EXPECT_EQ(progress(), (Progress{9, 5, 4}));
  hear(2, 9, 9);
  EXPECT_EQ(progress(), (Progress{9, 9, 9}));
}

TEST_F(RtlPromises, APeerHalfTheRangeAheadCannotSpeakForAnother) {
  validate(9);
  hear(2, 5, 4);
  hear(0, kHalfRange + 1, kHalfRange + 1);
  EXPECT_EQ(progress(), (Progress{9, 0, 0}));
  hear(0, kHalfRange, kHalfRange);
  EXPECT_EQ(progress(), (Progress{9, 5, 4}));
}

TEST_F(RtlPromises, TheVersionChangesExactlyWhenThePromisesDo) {
  for (Count slots = 1; slots <= 4; ++slots) {
    validate(slots);
    tick(10);
    EXPECT_EQ(dut.versions_o, kFirst + slots);
  }
  hear(0, 1, 1);
  hear(2, 1, 1);
  tick(10);
  EXPECT_EQ(dut.versions_o, kFirst + 5);
}

TEST_F(RtlPromises, CoverSeveralSlotsWithOneVersionUnderLoad) {
  for (Count slots = 1; slots <= 17; ++slots) {
    validate(slots);
    tick();
  }
  EXPECT_EQ(progress(), (Progress{17, 0, 0}));
  EXPECT_EQ(dut.versions_o, kFirst + 3);
}

}  // namespace
}  // namespace ubft
