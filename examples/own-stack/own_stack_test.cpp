#include <gtest/gtest.h>

#include "plain_stack.hpp"
#include "sim/scenario/run.hpp"

namespace {

TEST(OwnStack, TheCoreDecidesOnItWithAFollowerDown) {
  ubft::Scenario scenario = ubft::Scenario::parse(R"(
    roce.base_latency = "1.6us"  # the link alone

    [[load]]
    replica = 0
    count = 50
    in_flight = 10

    [[fault]]
    kind = "crash"
    replica = 2
    at = "10us"
  )",
                                                  "own stack");
  scenario.cluster.stack = [](const ubft::StackSetup& setup) {
    return std::make_unique<PlainStack>(setup);
  };

  const ubft::Result result = ubft::run_to_pass(scenario);
  EXPECT_EQ(result.decisions, 50U);
  EXPECT_GT(result.network.reads, 0U) << "the slow path reads the memory nodes";
}

}  // namespace
