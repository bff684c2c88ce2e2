#include <Vcourier.h>
#include <Vinstaller.h>
#include <Vsequencer.h>
#include <Vsilence.h>

#include <vector>

#include "sim/bus/pins.hpp"
#include "tests/rtl/block_test.hpp"

namespace ubft {
namespace {

class RtlSilence : public BlockTest<Vsilence> {
 protected:
  static constexpr int kPatience = 4;

  void SetUp() override {
    dut.asked_i = dut.answered_i = dut.turn_failed_i = 0;
    reset();
  }

  /// Which of that many failed turns ask the node, counting from 1.
  std::vector<int> asked_in(int turns) {
    std::vector<int> asked;
    for (int turn = 1; turn <= turns; ++turn) {
      if (dut.silent_o == 0 || dut.probe_o != 0) {
        asked.push_back(turn);
        pulse(dut.asked_i);
      }
      pulse(dut.turn_failed_i);
    }
    return asked;
  }
};

TEST_F(RtlSilence, ProbesEverMoreRarelyUntilTheNodeAnswers) {
  const std::vector<int> expected{1, 2, 3, 4, 5, 6, 8, 12, 20, 36};
  EXPECT_EQ(asked_in(60), expected);
  pulse(dut.answered_i);
  EXPECT_EQ(asked_in(60), expected);
}

TEST_F(RtlSilence, DoesNotProbeWhileTurnsSucceed) {
  for (int question = 0; question < kPatience; ++question) pulse(dut.asked_i);
  tick(10);
  EXPECT_EQ(dut.silent_o, 1);
  EXPECT_EQ(dut.probe_o, 0);
}

TEST_F(RtlSilence, AskingASilentNodeFailsAnAssertion) {
  expect_assertion("only_probes_a_silent_node", [&] {
    for (int question = 0; question <= kPatience; ++question) pulse(dut.asked_i);
  });
}

class RtlSequencer : public BlockTest<Vsequencer> {
 protected:
  using Units = std::vector<int>;

  // As in ubft_op_pkg.
  static constexpr std::uint64_t kStop = 2ULL << 58;
  static constexpr std::uint64_t kSucceed = 3ULL << 58;
  static constexpr std::uint64_t kPeek = 4ULL << 58;
  static constexpr std::uint64_t call(std::uint64_t unit) { return 1ULL << 58 | unit << 53; }

  void SetUp() override {
    dut.enable_i = 1;
    dut.wants_i = 0;
    dut.done_i = 0;
    reset();
  }

  /// Answers each step with the next operation, and says which units were stepped.
  Units perform(const std::vector<std::uint64_t>& ops) {
    Units stepped;
    for (int cycle = 0; cycle < 100 && stepped.size() < ops.size(); ++cycle) {
      tick();
      if (dut.step_o == 0) continue;
      dut.op_i = ops[stepped.size()];
      stepped.push_back(std::countr_zero(dut.step_o));
    }
    return stepped;
  }
};

TEST_F(RtlSequencer, GivesTurnsInOrderToTheUnitsThatWantOne) {
  dut.wants_i = 0b100101;
  EXPECT_EQ(perform({kStop, kStop, kStop, kStop}), (Units{0, 2, 5, 0}));
}

TEST_F(RtlSequencer, ReturnsFromTwoCallsWithTheCalleesAnswer) {
  dut.wants_i = 0b100;
  EXPECT_EQ(perform({call(11), call(9), kSucceed, kStop}), (Units{2, 11, 9, 11}));
  EXPECT_EQ(dut.ok_o, 1);
  EXPECT_EQ(perform({kStop}), Units{2});
  EXPECT_EQ(dut.ok_o, 0);
}

TEST_F(RtlSequencer, StepsNoUnitUntilAnOperationIsDone) {
  dut.wants_i = 0b11;
  EXPECT_EQ(perform({kPeek, kStop}), Units{0});
  dut.done_i = 1;
  EXPECT_EQ(perform({kStop, kStop}), (Units{0, 1}));
}

TEST_F(RtlSequencer, AThirdCallFailsAnAssertion) {
  dut.wants_i = 0b100;
  expect_assertion("calls_two_deep", [&] { perform({call(11), call(10), call(9), kStop}); });
}

/// Replica 2's courier, with the test as its engine.
class RtlCourier : public BlockTest<Vcourier> {
 protected:
  static constexpr Id kOrigin = 1;
  static constexpr std::uint64_t kWrap = 1ULL << 32;

  void SetUp() override {
    dut.self_i = 2;
    dut.leader_i = dut.step_i = dut.mail_i = dut.slow_i = dut.restarted_i = 0;
    dut.wraps_i = 1ULL << 16 * kOrigin;
    for (Id origin = 0; origin < 3; ++origin) dut.executed_i[origin] = kFirst;
    reset();
  }

  /// Mails it a signed request, of whose batches only the first `well_formed` are. Returns how
  /// many it gives to the pool.
  int given_of(std::uint64_t serial, int batches, int well_formed) {
    enum Opcode : std::uint8_t { kCompare = 5, kCheckBatch = 9, kGiveBatch };  // as in ubft_op_pkg
    const MutableBytes result = bytes_of(dut.result_i);
    Field{"rank", 0, 64}.set(result, serial);
    Field{"id", 64, 48}.set(result, static_cast<std::uint64_t>(batches));
    Field{"subject and purpose", 128, 8}.set(result, 0x30 | kOrigin);
    Field{"same_hash", 144, 1}.set(result, 1);

    dut.mail_i = 1 << kOrigin;
    tick();
    dut.mail_i = 0;
    int given = 0;
    for (int step = 0; step < 50; ++step) {
      tick(3);
      pulse(dut.step_i);
      const std::uint64_t code = dut.op_o >> 58;
      given += code == kGiveBatch ? 1 : 0;
      const bool ok = code == kCheckBatch ? well_formed-- > 0 : code != kCompare;
      Field{"ok", 145, 1}.set(result, ok ? 1 : 0);
    }
    return given;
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

class RtlInstaller : public BlockTest<Vinstaller> {
 protected:
  static constexpr std::uint64_t kDecided = std::uint64_t{kFirst} + 10;
  static constexpr std::uint64_t kSecondView = 1ULL << 48;

  void SetUp() override {
    dut.self_i = dut.step_i = dut.mail_i = 0;
    dut.window_i = 64;
    dut.lowest_view_i = 0;
    dut.opened_i = 0;
    // A `progress_t` starts with six counts, from `locked` to `executed`.
    for (int count = 0; count < 6; ++count) dut.progress_i[count] = static_cast<Count>(kDecided);
    reset();
  }

  /// Mails it a sound certificate of a prefix that its log holds. Returns whether it restarts.
  bool install(std::uint64_t rank) {
    constexpr Field kRank{"rank", 0, 64};
    constexpr Field kPurposeAndSigners{"", 132, 12};
    constexpr Field kOkAndSameHash{"", 144, 2};
    const MutableBytes result = bytes_of(dut.result_i);
    kRank.set(result, rank);
    kPurposeAndSigners.set(result, 0b110'0001);
    kOkAndSameHash.set(result, 0b11);

    dut.mail_i = 0b10;
    tick();
    dut.mail_i = 0;
    bool restarted = false;
    for (int step = 0; step < 20; ++step) {
      tick(3);
      pulse(dut.step_i);
      restarted |= dut.restart_o != 0;
    }
    return restarted;
  }
};

TEST_F(RtlInstaller, RestartsTheFastPathOnlyForANewView) {
  EXPECT_FALSE(install(kDecided));
  EXPECT_EQ(dut.certified_o, kDecided);
  EXPECT_TRUE(install(kSecondView | kDecided));
  EXPECT_EQ(dut.leader_o, 1);
  EXPECT_EQ(dut.frozen_o, 0);
}

TEST_F(RtlInstaller, ANewViewThatLacksADecidedSlotFailsAnAssertion) {
  expect_assertion("keeps_what_is_decided", [&] { install(kSecondView | (kDecided - 1)); });
}

}  // namespace
}  // namespace ubft
