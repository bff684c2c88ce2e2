#include <Vcourier.h>

#include "tests/rtl/unit_test.hpp"

namespace ubft::unit {
namespace {

class RtlCourier : public UnitTest<Vcourier, 2> {
 protected:
  static constexpr Id kOrigin = 1;
  static constexpr std::uint64_t kWrap = 1ULL << 32;
  static constexpr Hash kMalformed = 0, kWellFormed = 1;  // all that a batch holds here

  RtlCourier() {
    dut.wraps_i = 1ULL << 16 * kOrigin;
    for (Id origin = 0; origin < 3; ++origin) dut.executed_i[origin] = kFirst;
  }

  bool perform_other(const Op& op) override {
    return op.code == Code::kCheckBatch && scratchpad[op.place].statement.hash == kWellFormed;
  }

  /// Mails it a signed request, of whose batches only the first `well_formed` are. Returns how
  /// many it gives to the pool.
  auto given_of(std::uint64_t serial, unsigned batches, unsigned well_formed) {
    Statement request{Purpose::kRequest, kOrigin, 0, batches, serial, seeded(0)};
    Record lines;
    for (unsigned i = 0; i < batches; ++i) {
      lines[i].statement.hash = i < well_formed ? kWellFormed : kMalformed;
      request.hash = mixed(request.hash, lines[i].statement.hash);
    }
    performed.clear();
    put_in_mailbox(kOrigin, one_of(kBatches, kOrigin), lines);
    mail(kOrigin, one_of(kRequests, kOrigin), signed_by({kOrigin}, request));
    return times_performed(Code::kGiveBatch);
  }
};

TEST_F(RtlCourier, GivesThePoolAllOfARequestsBatchesOrNone) {
  EXPECT_EQ(given_of(kWrap + kFirst, 3, 2), 0);
  EXPECT_EQ(dut.waiting_o, 0);
  EXPECT_EQ(given_of(kWrap + kFirst, 3, 3), 3);
  EXPECT_EQ(dut.signed_o[kOrigin], kFirst + 3);
}

TEST_F(RtlCourier, IgnoresARequestThatIsReplayedAfterTheSerialsHaveWrapped) {
  EXPECT_EQ(given_of(kFirst, 1, 1), 0);
  EXPECT_EQ(given_of(kWrap + kFirst, 1, 1), 1);
}

}  // namespace
}  // namespace ubft::unit
