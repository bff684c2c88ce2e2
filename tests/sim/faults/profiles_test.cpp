// Our core on each stack, and on the real one's habits.
#include "tests/sim/faults/quick.hpp"
#include "tests/support/failures.hpp"
#include "tests/support/shell.hpp"

namespace ubft {
namespace {

using testing::HasSubstr;

using EveryProfile = testing::TestWithParam<std::string_view>;

TEST_P(EveryProfile, CarriesTheLongestRecordsOfALargerCluster) {
  const Result result = run_to_pass(Scenario::parse(fmt::format(R"(
      replicas = 7
      profile = "{}"
      quiet_period = 0
      signer = {{sign = "200ns", verify = "400ns"}}
      core.slow_path_timeout = 0
      load = [{{replica = 1, count = 1}}]
      fault = [{{kind = "crash", replica = 6}}])",
                                                                GetParam())));
  EXPECT_EQ(result.slow_decisions, 1);
}
INSTANTIATE_TEST_SUITE_P(Stack, EveryProfile, testing::ValuesIn(Profile::bundled_names()),
                         [](const auto& test) {
                           return std::string(test.param.substr(0, test.param.find('-')));
                         });

Scenario on_the_real_stack(const std::string& text) {
  Scenario scenario = quick(text);
  Profile& profile = scenario.cluster.profile = Profile::load("vitis-roce");
  profile.base_latency = 400 * kNanosecond;
  profile.timeout = 10 * kMicrosecond;
  return scenario;
}

TEST(RealStack, ReadsOfADeadMemoryNodeStopAndResumeOnceItIsNeeded) {
  Scenario scenario = on_the_real_stack(R"(
      core.slow_path_timeout = 0
      core.view_timeout = "1ms"
      load = [{replica = 0, count = 100}, {replica = 0, count = 1, at = "2ms"}]
      fault = [{kind = "crash", replica = 2}, {kind = "crash", memory_node = 0, until = "1.9ms"},
               {kind = "crash", memory_node = 1, at = "1.95ms"}])");
  scenario.cluster.profile.rules.read_slots = 200;  // 64 questions are 192 reads
  EXPECT_EQ(run_to_pass(scenario).decisions, 101);
  scenario.cluster.profile.rules.read_slots = 192;
  EXPECT_EQ(fired(run(scenario).failures), Names{"roce.lost_reads"});
}

TEST(RealStack, ARegisterIsReadAgainIfItsWriteHasNotShownYet) {
  Scenario scenario = on_the_real_stack(R"(
      core.slow_path_timeout = 0
      core.retry_period = "1ms"
      core.cool_down = "20us"
      load = [{replica = 0, count = 1}]
      fault = [{kind = "crash", replica = 2}])");
  const std::uint64_t reads = run_to_pass(scenario).network.reads;
  scenario.cluster.profile.rules.write_shows_within = 5 * kMicrosecond;
  const Result result = run_to_pass(scenario);
  EXPECT_GT(result.network.reads, reads);
  EXPECT_LT(result.latency_us->max, 100) << "it waited for a retry period";
}

using FirstSlowPath = Shell;

TEST_F(FirstSlowPath, PassesOnAConformingStackAndFailsOnTheRealOne) {
  const std::string simulate = "mutant-reads_behind_writes run " UBFT_TESTS_DIR "/scenarios/";
  EXPECT_EQ(run(simulate + "lone_slow_round.toml").code, 0);
  const Outcome outcome = run(simulate + "slow_path_on_the_real_stack.toml");
  EXPECT_EQ(outcome.code, 1);
  EXPECT_THAT(outcome.out, HasSubstr("\nroce.read_behind_write at cycle"));
}

}  // namespace
}  // namespace ubft
