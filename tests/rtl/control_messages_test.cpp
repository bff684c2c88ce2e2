// The units that send and receive COMMIT and SEAL_VIEW.
#include <Vannouncer.h>
#include <Vlistener.h>

#include "tests/rtl/unit_test.hpp"

namespace ubft::unit {
namespace {

class RtlAnnouncer : public UnitTest<Vannouncer, 0> {
 protected:
  using Models = std::vector<Statement>;

  RtlAnnouncer() { dut.certified_i = rank_of(0, 0); }

  Sends install(const Statement& certified) {
    scratchpad.write(kCertificate, signed_by({1, 2}, certified));
    dut.certified_i = certified.rank;
    return run();
  }

  Sends witness(const Statement& witnessed) {
    return mail(1, one_of(kWitnesses, 0), signed_by({1}, witnessed));
  }

  /// A model is new while it has only our signature.
  static Models new_models(const Sends& sends) {
    Models models;
    for (const Sent& sent : sends) {
      if (sent.place == kModel && sent.signers == Replicas{0}) models.push_back(sent.statement);
    }
    return models;
  }
};

TEST_F(RtlAnnouncer, PaysItsDebtBeforeItSeals) {  // R40
  const Statement too_short = model(0, 1, 0, prefix(0, 9));
  const Statement paid = model(0, 2, 0, prefix(0, 10));
  progress.debt = slot(10);
  tick();
  dut.view_i = 1;
  EXPECT_EQ(run(), kNothing);
  EXPECT_EQ(new_models(install(prefix(0, 9))), Models{too_short});
  EXPECT_EQ(new_models(witness(too_short)), Models{});
  EXPECT_EQ(new_models(install(prefix(0, 10))), Models{paid});
  EXPECT_EQ(new_models(witness(paid)), Models{model(0, 3, 1, prefix(0, 10))});
}

TEST_F(RtlAnnouncer, CommitsNothingInAViewThatItHasSealed) {  // R23
  const Statement seal = model(0, 1, 1, prefix(0, 0));
  dut.view_i = 1;
  EXPECT_EQ(new_models(run()), Models{seal});
  witness(seal);
  EXPECT_EQ(install(prefix(0, 10)), kNothing);
  EXPECT_EQ(new_models(install(prefix(1, 10))), Models{model(0, 2, 1, prefix(1, 10))});
}

TEST_F(RtlAnnouncer, SendsAMessageOnlyWithTheSummaryOfTheOneBefore) {  // R28
  const Statement first = model(0, 1, 0, prefix(0, 5));
  install(prefix(0, 5));
  EXPECT_EQ(install(prefix(0, 10)), kNothing);
  EXPECT_EQ(witness(rival(first)), kNothing);
  EXPECT_THAT(witness(first),
              testing::IsSupersetOf(Sends{{kSummary, first, {0, 1}, {1, 2}},
                                          {kProof, prefix(0, 10), {1, 2}, {1, 2}},
                                          {kModel, model(0, 2, 0, prefix(0, 10)), {0}, {1, 2}}}));
}

TEST_F(RtlAnnouncer, SendsNothingAfterARestart) {  // R46
  dut.restarted_i = 1;
  dut.view_i = 1;
  EXPECT_EQ(install(prefix(0, 10)), kNothing);
}

/// Replica 2, which listens to replica 1.
class RtlListener : public UnitTest<Vlistener, 2> {
 protected:
  static constexpr Statement kCommit = model(1, 1, 0, prefix(0, 10));

  /// The certificate that a correct sender would send with that model.
  static Record proof_of(const Statement& message) {
    return signed_by({0, 1},
                     {.purpose = Purpose::kCertify, .rank = message.rank, .hash = message.hash});
  }

  Sends announce(const Statement& message, const Record& proof) {
    put_in_mailbox(1, kProof, proof);
    return mail(1, kModel, signed_by({1}, message));
  }

  Sends announce(const Statement& message) { return announce(message, proof_of(message)); }

  static Sends witnessed(const Statement& message) {
    return {{one_of(kWitnesses, 1), message, {2}, {1}}};
  }
};

TEST_F(RtlListener, SignsOneModelPerIdAndOnlyIfTheRegistersPassIt) {  // R29
  const Statement seal = model(1, 2, 1, prefix(0, 10));
  refusing = {Callee::kRegisters};
  EXPECT_EQ(announce(kCommit), kNothing);
  EXPECT_EQ(dut.committed_o[1], rank_of(0, 0));
  refusing = {};
  EXPECT_EQ(announce(kCommit), witnessed(kCommit));
  EXPECT_EQ(announce(model(1, 1, 0, prefix(0, 11))), kNothing);
  EXPECT_EQ(dut.committed_o[1], rank_of(0, 10));
  refusing = {Callee::kRegisters};
  EXPECT_EQ(announce(seal), kNothing);
  refusing = {};
  EXPECT_EQ(announce(seal), witnessed(seal));
  put_in_mailbox(1, kSummary, signed_by({0, 1}, kCommit));
  EXPECT_EQ(announce(model(1, 2, 0, prefix(0, 11))), kNothing) << "it goes back to no summary";
}

TEST_F(RtlListener, AMessageWhoseSignaturesDoNotHoldCountsAsAbsent) {  // R30
  EXPECT_EQ(announce(kCommit, signed_by({1}, prefix(0, 10))), kNothing);
  EXPECT_EQ(announce(kCommit, forged(0, proof_of(kCommit))), kNothing);
  EXPECT_EQ(announce(kCommit, proof_of(rival(kCommit))), kNothing);
  EXPECT_EQ(announce(kCommit, signed_by({0, 1}, prefix(1, 10))), kNothing);
  put_in_mailbox(1, kProof, proof_of(kCommit));
  EXPECT_EQ(mail(1, kModel, forged(1, signed_by({1}, kCommit))), kNothing);
  EXPECT_EQ(dut.committed_o[1], rank_of(0, 0));
  EXPECT_EQ(announce(kCommit), witnessed(kCommit));
}

TEST_F(RtlListener, IgnoresForGoodAPeerThatSignsAnInvalidMessage) {  // R30
  const Statement committed = model(1, 1, 1, prefix(1, 10));
  const Statement seal = model(1, 2, 2, prefix(1, 10));
  const std::map<std::string, Statement> invalid{
      {"a COMMIT in a sealed view", model(1, 3, 1, prefix(1, 11))},
      {"a COMMIT that leaves the model in another view", model(1, 3, 3, prefix(2, 11))},
      {"a SEAL_VIEW of the same view", model(1, 3, 2, prefix(1, 10))},
      {"a SEAL_VIEW that takes a COMMIT back", model(1, 3, 3, prefix(1, 9))},
      {"a SEAL_VIEW that changes the hash", model(1, 3, 3, rival(prefix(1, 10)))}};
  for (const auto& [name, lie] : invalid) {
    SCOPED_TRACE(name);
    scratchpad.clear();
    reset();
    announce(committed);
    ASSERT_EQ(announce(seal), witnessed(seal));
    EXPECT_EQ(announce(lie), kNothing);
    EXPECT_EQ(announce(model(1, 3, 3, prefix(1, 10))), kNothing);
    EXPECT_EQ(dut.ignored_o, bits_of({1}));
  }
}

TEST_F(RtlListener, OnlyAQuorumsSummaryRepairsAGap) {  // R31
  const Record summary = signed_by({0, 1}, model(1, 4, 0, prefix(0, 10)));
  const Statement fifth = model(1, 5, 0, prefix(0, 11));
  put_in_mailbox(1, kSummary, forged(0, summary));
  EXPECT_EQ(announce(fifth), kNothing);
  put_in_mailbox(1, kSummary, summary);
  EXPECT_EQ(announce(fifth), witnessed(fifth));

  const Record newer = signed_by({0, 1}, model(1, 9, 0, prefix(0, 20)));
  refusing = {Callee::kRegisters};  // which a summary does not need
  mail(1, kModel, forged(0, newer));
  EXPECT_EQ(dut.committed_o[1], rank_of(0, 11));
  mail(1, kModel, newer);
  mail(1, kModel, summary);
  EXPECT_EQ(dut.committed_o[1], rank_of(0, 20));
}

}  // namespace
}  // namespace ubft::unit
