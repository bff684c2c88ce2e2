// The units that leave a view, open the next, and check that it was opened rightly.
#include <Vopener.h>
#include <Vsuspicion.h>
#include <Vview_checker.h>

#include "tests/rtl/unit_test.hpp"

namespace ubft::unit {
namespace {

class RtlSuspicion : public UnitTest<Vsuspicion, 2> {
 protected:
  Sends time_out() {
    dut.expired_i = 1;
    tick();
    return run();
  }

  // The timer starts again in each view.
  void drive() override {
    if (std::exchange(timed_view_, dut.view_o) != dut.view_o) dut.expired_i = 0;
  }

 private:
  View timed_view_ = 0;
};

TEST_F(RtlSuspicion, StaysInItsViewWithoutAQuorumsSuspect) {  // R39
  EXPECT_EQ(time_out(), (Sends{{kSuspicion, suspect(0), {2}, {0, 1}}}));
  EXPECT_EQ(mail(1, kSuspicion, signed_by({1}, suspect(1))), kNothing);
  EXPECT_EQ(mail(1, kDeposal, signed_by({1}, suspect(0))), kNothing);
  EXPECT_EQ(mail(1, kDeposal, forged(0, signed_by({0, 1}, suspect(0)))), kNothing);
  EXPECT_EQ(mail(1, kDeposal, signed_by({0, 1}, prefix(0, 10))), kNothing);
  EXPECT_EQ(dut.view_o, 0);
}

TEST_F(RtlSuspicion, ItsOwnSuspectMakesAQuorumWithOneThatCameBefore) {  // R38, R39
  EXPECT_EQ(mail(1, kSuspicion, signed_by({1}, suspect(0))), kNothing);
  EXPECT_EQ(time_out(),
            (Sends{{kSuspicion, suspect(0), {2}, {0, 1}}, {kDeposal, suspect(0), {1, 2}, {0, 1}}}));
  EXPECT_EQ(dut.view_o, 1);
}

TEST_F(RtlSuspicion, FollowsAQuorumPastALaterViewButNeverBack) {  // R39
  EXPECT_EQ(mail(1, kDeposal, signed_by({0, 1}, suspect(4))),
            (Sends{{kDeposal, suspect(4), {0, 1}, {0, 1}}}));
  EXPECT_EQ(mail(0, kDeposal, signed_by({0, 1}, suspect(3))), kNothing);
  EXPECT_EQ(dut.view_o, 5);
}

TEST_F(RtlSuspicion, ACertificateOrANewViewTakesItToThatView) {  // R39
  dut.certified_view_i = 2;
  tick();
  EXPECT_EQ(dut.view_o, 2);
  dut.entered_view_i = 4;
  pulse(dut.enter_i);
  EXPECT_EQ(time_out(), (Sends{{kSuspicion, suspect(4), {2}, {0, 1}}}));
}

/// That replica's model once it has left every view before `view`, signed by a quorum.
Record sealed_summary(Id replica, View view, const Statement& last_commit = prefix(0, 10)) {
  return signed_by({0, 2}, model(replica, 7, view, last_commit));
}

/// Replica 1, which leads views 1 and 4, and has a certificate of ten slots.
class RtlOpener : public UnitTest<Vopener, 1> {
 protected:
  RtlOpener() { install(prefix(0, 10)); }

  void install(const Statement& certified) {
    scratchpad.write(kCertificate, signed_by({0, 2}, certified));
    dut.certified_i = certified.rank;
  }

  Sends enter(View view) {
    dut.view_i = view;
    return run();
  }

  Sends seal_own(View view) {
    scratchpad.write(kModel, sealed_summary(1, view));
    return notify(1);
  }

  static Sent cited(Id replica, View view, const Statement& last_commit = prefix(0, 10)) {
    return {one_of(kCited, replica), model(replica, 7, view, last_commit), {0, 2}, {0, 2}};
  }

  static Sent new_view(const Statement& start) { return {kNewView, start, {0, 2}, {0, 2}}; }
};

TEST_F(RtlOpener, WaitsForACertificateThatCoversEachCitedCommit) {  // R41
  enter(1);
  EXPECT_EQ(seal_own(1), Sends{cited(1, 1)});
  EXPECT_EQ(mail(2, kModel, sealed_summary(2, 1, prefix(0, 11))), kNothing);
  EXPECT_EQ(dut.opening_o, 0);
  install(prefix(0, 11));
  EXPECT_EQ(run(), (Sends{cited(2, 1, prefix(0, 11)), new_view(prefix(0, 11))}));
  EXPECT_EQ(dut.opening_o, 1);
}

TEST_F(RtlOpener, CitesOnlyAPeersOwnSummaryOfThatViewOrALaterOne) {  // R41
  enter(1);
  seal_own(1);
  EXPECT_EQ(mail(2, kModel, sealed_summary(2, 0)), kNothing);
  EXPECT_EQ(mail(2, kModel, sealed_summary(1, 1)), kNothing);
  EXPECT_EQ(mail(2, kModel, forged(0, sealed_summary(2, 1))), kNothing);
  EXPECT_EQ(mail(2, kModel, sealed_summary(2, 2)), (Sends{cited(2, 2), new_view(prefix(0, 10))}));
}

TEST_F(RtlOpener, NeedsItsOwnSummaryInTheQuorum) {  // R41
  enter(1);
  EXPECT_EQ(mail(0, kModel, sealed_summary(0, 1)), Sends{cited(0, 1)});
  EXPECT_EQ(mail(2, kModel, sealed_summary(2, 1)), Sends{cited(2, 1)});
  EXPECT_EQ(seal_own(1), (Sends{cited(1, 1), new_view(prefix(0, 10))}));
}

TEST_F(RtlOpener, OpensOnlyAViewThatItLeadsAndGathersAfreshForEach) {  // R41
  enter(1);
  mail(0, kModel, sealed_summary(0, 1));
  enter(2);
  EXPECT_EQ(seal_own(4), kNothing);
  EXPECT_EQ(enter(4), Sends{cited(1, 4)});
  EXPECT_EQ(dut.opening_o, 0);
}

/// Replica 2. Replica 1 opens view 4, and its NEW_VIEW is sound until a test changes it.
class RtlViewChecker : public UnitTest<Vview_checker, 2> {
 protected:
  static constexpr Statement kStart = prefix(1, 10);

  RtlViewChecker() {
    scratchpad.write(kWork, signed_by({1}, prefix(4, 10)));
    put_in_mailbox(1, kNewView, signed_by({0, 1}, kStart));
    put_in_mailbox(1, one_of(kCited, 1), sealed_summary(1, 4, prefix(0, 0)));
    put_in_mailbox(1, one_of(kCited, 2), sealed_summary(2, 4, prefix(0, 0)));
  }

  bool accepts_with(Place place, const Record& record) {
    put_in_mailbox(1, place, record);
    return call({.node = 1});
  }

  bool accepts_citing(const Record& summary) { return accepts_with(one_of(kCited, 2), summary); }
};

TEST_F(RtlViewChecker, RefusesACertificateThatRanksBelowACitedCommit) {  // R43
  EXPECT_FALSE(accepts_citing(sealed_summary(2, 4, prefix(1, 11))));
  EXPECT_FALSE(accepts_citing(sealed_summary(2, 4, prefix(2, 5))));
  EXPECT_TRUE(accepts_citing(sealed_summary(2, 4, prefix(0, 50))));
  EXPECT_TRUE(accepts_citing(sealed_summary(2, 4, kStart)));
}

TEST_F(RtlViewChecker, NeedsSealedSummariesOfAQuorumOfDifferentReplicas) {  // R43
  EXPECT_TRUE(accepts_citing(sealed_summary(2, 5)));
  EXPECT_FALSE(accepts_citing({}));
  EXPECT_FALSE(accepts_citing(sealed_summary(1, 4)));
  EXPECT_FALSE(accepts_citing(sealed_summary(2, 3)));
  EXPECT_FALSE(accepts_citing(forged(0, sealed_summary(2, 4))));
}

TEST_F(RtlViewChecker, NeedsAnEarlierViewsCertificateOfThePrefixThatIsAskedFor) {  // R43
  Statement shorter = kStart;
  --shorter.rank;
  EXPECT_FALSE(accepts_with(kNewView, forged(0, signed_by({0, 1}, kStart))));
  EXPECT_FALSE(accepts_with(kNewView, signed_by({0, 1}, rival(kStart))));
  EXPECT_FALSE(accepts_with(kNewView, signed_by({0, 1}, shorter)));
  EXPECT_FALSE(accepts_with(kNewView, signed_by({0, 1}, prefix(4, 10))));
  EXPECT_TRUE(accepts_with(kNewView, signed_by({0, 1}, prefix(3, 10))));
}

TEST_F(RtlViewChecker, OnlyTheEmptyPrefixNeedsNoCertificate) {  // R43
  EXPECT_FALSE(accepts_with(kNewView, {}));
  scratchpad.write(kWork, signed_by({1}, prefix(4, 0)));
  EXPECT_TRUE(accepts_with(kNewView, {}));
  EXPECT_FALSE(accepts_citing(sealed_summary(2, 4, prefix(0, 1))));
}

}  // namespace
}  // namespace ubft::unit
