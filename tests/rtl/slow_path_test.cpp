#include <Vsequencer.h>
#include <Vsilence.h>

#include <vector>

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

}  // namespace
}  // namespace ubft
