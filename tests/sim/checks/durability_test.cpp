// Feeds the checker a faulty replica's decisions, and what the correct replicas have agreed on.
#include <gmock/gmock.h>

#include "sim/checkers/durability_checker.hpp"
#include "tests/support/failures.hpp"

namespace ubft {
namespace {

class Durability : public testing::Test {
 protected:
  static constexpr std::uint32_t kFirst = 0xffff'ffff;
  static constexpr int kFaulty = 2;

  Durability() { context.excuse(kFaulty); }

  void give_out(std::uint32_t position, std::uint32_t m, Port port = Port::kRemoteUpdate) {
    context.next_cycle();
    checker.on_transfer(
        {context.now(), kFaulty, port, Decision{kFirst + position, m}.pack().bytes});
  }
  void agree(std::initializer_list<std::uint32_t> values) {
    for (const std::uint32_t value : values) checker.on_agreed(value);
  }

  Context context;
  DurabilityChecker checker{context, 3, kFirst};
};

TEST_F(Durability, AnAnswerMayComeBeforeOrAfterTheOthersDecide) {
  agree({7});
  give_out(0, 7);
  give_out(1, 8, Port::kOutput);
  agree({8, 9});
  checker.finish(checker.reach(kFaulty));
  EXPECT_EQ(fired(context), Names{});
}

TEST_F(Durability, AnAnswerThatIsOverwrittenFailsInTheCycleOfTheAnswer) {
  give_out(0, 7, Port::kOutput);
  context.next_cycle();
  agree({8});
  ASSERT_EQ(context.failures().size(), 1);
  EXPECT_EQ(describe(context.failures().front()),
            "consensus.durable at cycle 1, replica 2, output: k=4294967295 has m=7 here, but the "
            "correct replicas decided m=8");
}

TEST_F(Durability, AnAnswerPastAStalledPortCountsAtItsOwnK) {
  give_out(2, 9);
  EXPECT_EQ(checker.reach(kFaulty), 3);
  agree({7, 8});
  checker.finish(3);
  EXPECT_EQ(fired(context), Names{"consensus.durable"});
}

TEST_F(Durability, AnAnswerIsNotLostUntilItIsOverdue) {
  give_out(0, 7);
  checker.finish(0);
  EXPECT_EQ(fired(context), Names{});
}

TEST_F(Durability, ARestartedCoreGivesAllOutAgainOnEitherPort) {
  give_out(0, 7, Port::kOutput);
  agree({7, 8});
  checker.restart(kFaulty);
  give_out(1, 8, Port::kOutput);
  give_out(0, 7);
  checker.close(kFaulty);
  EXPECT_EQ(fired(context), Names{});
  agree({9});
  give_out(2, 10);
  EXPECT_EQ(fired(context), Names{"consensus.durable"});
}

TEST_F(Durability, ARestartedCoreMaySkipNothing) {
  agree({7, 8});
  checker.restart(kFaulty);
  give_out(1, 8);
  checker.close(kFaulty);
  EXPECT_EQ(fired(context), Names{"decision.no_gaps"});
}

TEST_F(Durability, ARestartedCoreMayRepeatNothing) {
  agree({7});
  checker.restart(kFaulty);
  give_out(0, 7);
  give_out(0, 7);
  EXPECT_EQ(fired(context), Names{"decision.k_rises"});
}

}  // namespace
}  // namespace ubft
