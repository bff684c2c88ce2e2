// Skipping changes nothing that a run of our core leaves behind.
#include <cstdlib>

#include "sim/cluster/cluster.hpp"
#include "sim/fuzz/generator.hpp"
#include "sim/kernel/core_state.hpp"
#include "sim/kernel/intercepted_design.hpp"
#include "tests/sim/skipping/both_ways.hpp"
#include "tests/support/failures.hpp"

namespace ubft {
namespace {

using Skipping = BothWays;

/// Waits for the default timers, and for the signer.
Scenario dead_follower() {
  return Scenario::parse(R"(
      load = [{replica = 0, values = [1]}]
      fault = [{kind = "crash", replica = 2}])");
}

Scenario two_rounds_far_apart() {
  return Scenario::parse(
      "load = [{replica = 0, values = [1]}, {replica = 1, values = [2], at = 30_000}]");
}

TEST_F(Skipping, ChangesNoScenarioOfAnyLargerCluster) {
  Cycle skipped = 0;
  for (const auto& file : std::filesystem::directory_iterator(UBFT_TESTS_DIR "/scenarios")) {
    const Comparison it = compare(Scenario::read(file));
    EXPECT_EQ(it.differences, "") << file;
    skipped += it.skipping.skipped_cycles;
  }
  EXPECT_GT(skipped, 100'000);
}

/// docs/skipping.md says how to run more seeds.
TEST_F(Skipping, ChangesNoFuzzSeedOfAnyLargerCluster) {
  const char* range = std::getenv("UBFT_SEEDS");
  const auto [first, last] = parse_range(range != nullptr ? range : "1..10", UINT32_MAX);
  Cycle cycles = 0;
  Cycle skipped = 0;
  for (std::uint64_t seed = first; seed <= last; ++seed) {
    Scenario scenario = generate_scenario(seed, linked_design().traits());
    if (seed % 50 == 10) scenario.cluster.core = {};  // the default timers
    const Comparison it = compare(scenario);
    EXPECT_EQ(it.differences, "") << "seed " << seed;
    EXPECT_TRUE(it.skipping.passed()) << "seed " << seed << ": " << describe(it.skipping.failures);
    cycles += it.skipping.cycles;
    skipped += it.skipping.skipped_cycles;
  }
  EXPECT_GT(skipped, 0);
  fmt::print("skipped {} of {} cycles\n", skipped, cycles);
}

TEST_F(Skipping, LeavesLittleOfAnIdleRunOrASlowRound) {
  EXPECT_GT(compare(two_rounds_far_apart()).share_skipped(), 0.85);
  EXPECT_GT(compare(dead_follower()).share_skipped(), 0.85);
}

TEST_F(Skipping, TheComparisonCatchesAJumpThatIsOneCycleOut) {
  for (const int error : {-1, 0, 1}) {
    std::map<const void*, std::uint64_t> counts;  // after the last evaluation
    const InterceptedDesign planted(
        linked_design(),
        [&](int, Core& core, CorePins&) {
          for (const CoreState::Timer& timer : core.state()->timers()) {
            const Pin& counter = timer.variables.front();
            const auto before = counts.find(counter.storage().data());
            if (before != counts.end() && counter.get() > before->second + 1000)
              counter.set(counter.get() + static_cast<std::uint64_t>(error));
          }
          core.eval();
          for (const CoreState::Timer& timer : core.state()->timers())
            counts[timer.variables.front().storage().data()] = timer.variables.front().get();
        },
        InterceptedDesign::kMaySkip);
    Scenario scenario = dead_follower();
    scenario.cluster.power_up = PowerUp::kZero;
    const std::string differences = compare(scenario, planted).differences;
    EXPECT_EQ(differences.starts_with("digest") && differences.ends_with("log; "), error != 0)
        << error << ": " << differences;
  }
}

TEST_F(Skipping, AHangIsFoundInTheSameCycle) {
  const Comparison it = compare(Scenario::parse(R"(
      progress_timeout = 40_000
      load = [{replica = 0, values = [1]}]
      stall = [{replica = 1, port = "remoteUpdate", probability = 1}])"));
  EXPECT_EQ(it.differences, "");
  EXPECT_EQ(fired(it.skipping.failures), Names{"progress.timeout"});
  EXPECT_GT(it.share_skipped(), 0.8);
}

TEST_F(Skipping, ALogOfMemoryHasEveryPoll) {
  const Comparison it = compare(two_rounds_far_apart(), linked_design(), true);
  EXPECT_EQ(it.differences, "");
  EXPECT_GT(std::ranges::count(contents("skipping.jsonl"), '\n'), it.skipping.handshakes);
}

TEST_F(Skipping, WavesAreCompleteWithinTheirWindow) {
  const auto waves_with = [&](bool skips) {
    Scenario scenario = two_rounds_far_apart();
    scenario.cluster.skip_idle = skips;
    scenario.cluster.waves = folder / "waves.vcd";
    scenario.cluster.window = {20'011, 20'100};
    EXPECT_EQ(run(scenario).skipped_cycles > 20'000, skips);
    const std::string text = contents("waves.vcd");
    return text.substr(text.find("$scope"));  // after the date
  };
  EXPECT_TRUE(waves_with(true) == waves_with(false));
}

TEST_F(Skipping, ATestMayWakeACoreInTheMiddleOfACycle) {
  const auto digest_with = [&](bool skips) {
    Cluster cluster({.skip_idle = skips});
    // Replica 0 has had its turn in the cycle in which replica 1 decides, and replica 2 has not.
    int rounds = 0;
    cluster.replica(1).kvstore().on_apply([&](const Decision&) {
      if (++rounds > 6) return;
      for (const int id : {0, 2})
        cluster.replica(id).memory().write(0x20'0000 + 0x1000, std::array<std::uint8_t, 1>{});
      cluster.replica(rounds % 2 * 2).propose(7);
    });
    cluster.replica(0).propose(1);
    for (int cycle = 0; cycle < 30'000; ++cycle) cluster.step();
    EXPECT_EQ(cluster.progress().decided(), 7);
    EXPECT_EQ(cluster.skipped_cycles() > 0, skips);
    return cluster.digest();
  };
  EXPECT_EQ(digest_with(true), digest_with(false));
}

TEST_F(Skipping, OneEvaluationACycleGivesWhatTwoDoInALargerCluster) {
  std::uint64_t evaluations = 0;
  const auto count = [&](int, Core& core, CorePins&) {
    ++evaluations;
    core.eval();
  };
  Scenario scenario = Scenario::read(UBFT_TESTS_DIR "/scenarios/everyone_under_backpressure.toml");
  scenario.cluster.skip_idle = false;
  const Result twice = run(scenario, {}, InterceptedDesign(linked_design(), count));
  const std::uint64_t cycles = std::exchange(evaluations, 0) / 2;
  const Result once =
      run(scenario, {}, InterceptedDesign(linked_design(), count, InterceptedDesign::kMaySkip));
  EXPECT_EQ(once.digest, twice.digest);
  EXPECT_EQ(evaluations, cycles + Cluster::kResetCycles * 5);
}

}  // namespace
}  // namespace ubft
