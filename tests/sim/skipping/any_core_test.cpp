// Skipping on cores that are not ours.
#include "models/io/json.hpp"
#include "sim/cluster/cluster.hpp"
#include "sim/kernel/described_design.hpp"
#include "tests/sim/skipping/both_ways.hpp"
#include "tests/support/failures.hpp"
#include "tests/support/shell.hpp"

namespace ubft {

void add_napper_native(std::vector<ModelMaker>& makers);

namespace {

using testing::HasSubstr;

class Napper : public BothWays {
 protected:
  static std::vector<ModelMaker> makers() {
    std::vector<ModelMaker> makers;
    add_napper_native(makers);
    return makers;
  }

  static Scenario scenario(const std::string& text) {
    return Scenario::parse("replicas = 1\n" + text);
  }

  Comparison nap(const std::string& text) {
    return compare(scenario("run_for = 100_000\n" + text), design);
  }

  std::string why_awake(const std::string& text) {
    ClusterOptions options = scenario(text).cluster;
    options.explain_wakefulness = true;
    Cluster cluster(options, design);
    cluster.run_for(10'000);
    return cluster.why_awake();
  }

  const DescribedDesign design{read_file(UBFT_TESTS_DIR "/sim/skipping/napper.toml", 1 << 20),
                               "napper.toml", makers()};
};

TEST_F(Napper, SleepsBetweenTimersOfEveryStyle) {
  for (const int latency : {1, 2, 7, 32}) {
    const Comparison it = nap(fmt::format("roce.memory_latency = {}", latency));
    EXPECT_EQ(it.differences, "") << latency;
    EXPECT_TRUE(it.skipping.passed());
    EXPECT_GT(it.share_skipped(), 0.3) << latency;
  }
}

TEST_F(Napper, WakesAtEveryPhaseOfItsPeriod) {
  for (int interval = 1000; interval < 1075; ++interval) {
    const Comparison it =
        compare(scenario(fmt::format("run_for = 5000\narguments.interval = {}", interval)), design);
    ASSERT_EQ(it.differences, "") << interval;
    ASSERT_GT(it.skipping.skipped_cycles, 0);
  }
}

TEST_F(Napper, SleepsThroughAStallAndWakesAtItsEnd) {
  for (const char* rule : {"probability = 1", "pattern = '0011101'", "wait_for_valid = true"}) {
    const Comparison it = nap(fmt::format("stall = [{{{}, at = 20_001, until = 77_777}}]", rule));
    EXPECT_EQ(it.differences, "") << rule;
    EXPECT_GT(it.share_skipped(), 0.5) << rule;
  }
}

TEST_F(Napper, StaysAwakeWhereARepeatCannotBeShown) {
  for (const char* cause :
       {"arguments.habit = 1", "arguments.habit = 2",
        "arguments.habit = 3\nwaive = [{check = 'rtl.assertion', reason = 'planted'}]",
        "stall = [{probability = 0.001}]", "roce.memory_error_probability = 0.001",
        "axi.reorder = true"}) {
    const Comparison it = nap(cause);
    EXPECT_EQ(it.differences, "") << cause;
    EXPECT_EQ(it.skipping.skipped_cycles, 0) << cause;
  }
}

TEST_F(Napper, TimesOutInTheSameCycleWhenItIsNeverDone) {
  const Comparison it =
      compare(scenario("progress_timeout = 9000\narguments.interval = 5000\nmax_time = 1_000_000\n"
                       "stall = [{port = 'm_axi', probability = 1}, "
                       "{probability = 1, at = 22_222}]"),
              design);
  EXPECT_EQ(it.differences, "");
  EXPECT_EQ(fired(it.skipping.failures), Names{"progress.timeout"});
  EXPECT_GT(it.share_skipped(), 0.9);
}

TEST_F(Napper, SeesAWriteThatATestMakesWhileItSleeps) {
  const auto digest_with = [&](bool skips, Cycle write_at) {
    ClusterOptions options = scenario("").cluster;
    options.skip_idle = skips;
    Cluster cluster(options, design);
    cluster.run_for(write_at);
    EXPECT_EQ(cluster.skipped_cycles() > 0, skips);
    cluster.replica(0).memory().write(0x100, std::array<std::uint8_t, 1>{7});
    cluster.run_for(200);
    return cluster.digest();
  };
  for (Cycle cycle = 2000; cycle < 2075; ++cycle)
    ASSERT_EQ(digest_with(true, cycle), digest_with(false, cycle)) << cycle;
}

TEST_F(Napper, IsToldWhatKeepsItAwake) {
  EXPECT_EQ(why_awake("arguments.habit = 1"),
            "Replica 0 is kept awake by:\n  napper.undeclared_q\n");
  EXPECT_THAT(why_awake("arguments.habit = 2"), HasSubstr("though its registers repeat"));
  EXPECT_THAT(why_awake(""), HasSubstr("never both quiet and awake"));
}

using ExampleKernel = Shell;

TEST_F(ExampleKernel, SleepsWithNoDeclaration) {
  create("idle.toml",
         "load = [{replica = 0, values = [1]}, {replica = 0, values = [2], at = 100_000}]");
  const Outcome outcome = run(R"(
      example run idle.toml --json skipping.json --log skipping.jsonl &&
      example run idle.toml --json plain.json --log plain.jsonl --no-skip)");
  ASSERT_EQ(outcome.code, 0) << outcome.out << outcome.err;
  EXPECT_EQ(contents("skipping.jsonl"), contents("plain.jsonl"));
  EXPECT_GT(Json::parse(contents("skipping.json"))["skipped_cycles"], 90'000);
  EXPECT_EQ(Json::parse(contents("plain.json"))["skipped_cycles"], 0);
}

}  // namespace
}  // namespace ubft
