#include <Vresender.h>

#include "tests/rtl/unit_test.hpp"

namespace ubft::unit {
namespace {

class RtlResender : public UnitTest<Vresender, 0> {
 protected:
  // A request to resend lasts one cycle.
  void drive() override { dut.resend_i = 0; }

  Sends resend_to(const Replicas& peers) {
    dut.resend_i = bits_of(peers);
    return run();
  }

  /// Puts a record in that place, and returns how it should leave.
  Sent hold(Place place, const Replicas& to) {
    scratchpad.write(place, signed_by({0}, prefix(0, place)));
    return {place, prefix(0, place), {0}, to};
  }
};

TEST_F(RtlResender, SendsEveryRecordAgainToThePeersThatAreDue) {  // R36
  Sends expected;
  for (const Place place :
       {kAsk, kCertificate, kSummary, kProof, kModel, kSuspicion, kDeposal, kNewView}) {
    expected.push_back(hold(place, {2}));
  }
  for (Id replica = 0; replica < 3; ++replica) {
    for (const Place places : {kBatches, kRequests, kCited}) {
      expected.push_back(hold(one_of(places, replica), {2}));
    }
  }
  EXPECT_THAT(resend_to({2}), testing::UnorderedElementsAreArray(expected));
  EXPECT_EQ(run(), kNothing);
}

TEST_F(RtlResender, SendsASignatureOnlyToThePeerThatAskedForIt) {  // R36
  const Sends expected{hold(one_of(kAnswers, 1), {1}), hold(one_of(kWitnesses, 2), {2})};
  EXPECT_EQ(resend_to({1, 2}), expected);
  EXPECT_EQ(resend_to({1}), Sends{expected[0]});
}

TEST_F(RtlResender, SendsBatchesThoughTheyHaveNoClaim) {  // R16, R36
  const Statement only_a_batch{.hash = 7};
  scratchpad[one_of(kBatches, 1)] = {only_a_batch};
  const Sent request = hold(one_of(kRequests, 1), {2});
  EXPECT_EQ(resend_to({2}), (Sends{{one_of(kBatches, 1), only_a_batch, {}, {2}}, request}));
}

}  // namespace
}  // namespace ubft::unit
