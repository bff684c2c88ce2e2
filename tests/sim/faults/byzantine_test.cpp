// Replicas that lie.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/ubft/line.hpp"
#include "tests/sim/faults/quick.hpp"
#include "tests/support/failures.hpp"

namespace ubft {
namespace {

struct Lie {
  std::string name;
  std::vector<std::string> faults;  // without their replica
};

Scenario scenario_with(const Lie& lie, std::initializer_list<int> liars, int replicas = 3) {
  std::vector<std::string> faults;
  for (const int liar : liars) {
    for (const std::string& fault : lie.faults)
      faults.push_back(fmt::format("{{replica = {}, {}}}", liar, fault));
  }
  return with_load_everywhere(
      quick(fmt::format("replicas = {}\nfault = [{}]", replicas, fmt::join(faults, ","))));
}

std::string name_of_lie(const testing::TestParamInfo<Lie>& test) { return test.param.name; }

using Follower = testing::TestWithParam<Lie>;

TEST_P(Follower, ChangesTheRunButCannotDeposeTheLeader) {
  Scenario scenario = scenario_with(GetParam(), {2});
  scenario.cluster.core.slow_path_timeout = 0;  // so that there are records to lie about
  const Result result = run_to_pass(scenario);
  EXPECT_GE(result.decisions, 24);
  EXPECT_EQ(result.views, 0);

  scenario.cluster.node_faults.back().at = kSecond;
  EXPECT_NE(run(scenario).digest, result.digest);
}
INSTANTIATE_TEST_SUITE_P(
    Byzantine, Follower,
    testing::Values(Lie{"Drops", {"kind = 'drop', probability = 0.5"}},
                    Lie{"Holds", {"kind = 'hold', delay = '5us'"}},
                    Lie{"Replays", {"kind = 'replay'"}}, Lie{"IsOneOff", {"kind = 'alter'"}},
                    Lie{"UsesEarlierValues", {"kind = 'alter', change = 'earlier'"}},
                    Lie{"TellsEachPeerAnother", {"kind = 'alter', change = 'per_peer'"}},
                    Lie{"Forges", {"kind = 'forge'"}},
                    Lie{"Suspects", {"kind = 'forge', message = 'SUSPECT'"}},
                    Lie{"ForgesADeposal", {"kind = 'forge', message = 'DEPOSAL'"}},
                    Lie{"ForgesACertificate", {"kind = 'forge', message = 'CERTIFICATE'"}},
                    Lie{"Floods", {"kind = 'flood'"}}, Lie{"Scribbles", {"kind = 'scribble'"}},
                    Lie{"Trespasses", {"kind = 'trespass'"}}),
    name_of_lie);

TEST(Byzantine, FFollowersOfALargerClusterCannotDeposeTheLeader) {
  const Lie plot{"",
                 {"kind = 'forge', message = 'SUSPECT'", "kind = 'forge', message = 'DEPOSAL'",
                  "kind = 'drop', message = 'PROMISES'"}};
  const Result result = run_to_pass(scenario_with(plot, {1, 3}, 5));
  EXPECT_GE(result.decisions, 36);
  EXPECT_EQ(result.views, 0);
}

TEST(Byzantine, AFollowerThatWastesTheDefaultSignersTimeCannotDeposeTheLeader) {
  const Result result = run_to_pass(Scenario::parse(R"(
      profile = "generic-100g"
      load = [{replica = 1, count = 1}]
      fault = [{kind = "forge", replica = 2}, {kind = "drop", replica = 2, message = "REQUEST_ECHO"},
               {kind = "alter", replica = 2, message = "PROMISES", field = "view"}])"));
  EXPECT_EQ(result.slow_decisions, 1);
  EXPECT_EQ(result.views, 0);
}

using Leader = testing::TestWithParam<Lie>;

TEST_P(Leader, IsReplaced) {
  const Result result = run_to_pass(scenario_with(GetParam(), {0}));
  EXPECT_GE(result.decisions, 24);
  EXPECT_GE(result.views, 1);
}
INSTANTIATE_TEST_SUITE_P(
    Byzantine, Leader,
    testing::Values(Lie{"Equivocates",
                        {"kind = 'alter', message = 'LOCK', field = 'value', change = 'per_peer'"}},
                    Lie{"InventsABatchSize", {"kind = 'alter', message = 'LOCK', field = 'size'"}},
                    Lie{"Censors", {"kind = 'censor', origins = [2]"}},
                    Lie{"HidesItsCommitAndCrashes",
                        {"kind = 'drop', message = 'PROMISES'", "kind = 'drop', towards = [2]",
                         "kind = 'crash', at = '27us'"}}),
    name_of_lie);

TEST(Byzantine, ALeaderThatCensorsOneOriginIsReplacedThoughItKeepsDeciding) {
  const Result result = run_to_pass(quick(R"(
      load = [{replica = 0, count = 100_000, in_flight = 6}, {replica = 2, count = 1}]
      fault = [{kind = "censor", replica = 0, origins = [2]}])"));
  EXPECT_EQ(result.views, 1);
  EXPECT_GT(result.fast_decisions, 60);
}

TEST(Byzantine, AForgedNewViewIsRefusedAndTheNextLeaderTakesOver) {
  const Result result = run(Scenario::read(UBFT_TESTS_DIR "/scenarios/forged_new_view.toml"));
  EXPECT_TRUE(result.passed());
  EXPECT_GE(result.views, 2);
}

TEST(Byzantine, ATwinLeaderProposesOtherValuesAndCannotSplitItsFollowers) {
  const Scenario scenario = Scenario::read(UBFT_TESTS_DIR "/scenarios/twin_leaders.toml");
  Cluster cluster(scenario.cluster);
  cluster.add({.values = {7}});
  cluster.run_for(400);
  const auto first_lock = [&](int follower) {
    Payload lock;
    cluster.replica(follower).memory().read(line::kRegions + 8 * line::kBlockBytes, lock.bytes);
    return line::describe(lock.bytes);
  };
  EXPECT_THAT(first_lock(1), testing::HasSubstr("values=[7]"));
  EXPECT_THAT(first_lock(2),
              testing::AllOf(testing::StartsWith("LOCK 0"), testing::Ne(first_lock(1))));
  EXPECT_GE(run_to_pass(scenario).decisions, 24);
}

TEST(Byzantine, AReplicaThatSignsABadModelOrSendsABadBatchIsIgnored) {
  for (const char* lie :
       {"message = 'MODEL', field = 'model_view'", "message = 'REQUEST', field = 'origin'"}) {
    Cluster cluster(quick(fmt::format("core.slow_path_timeout = 0\nfault = [{{kind = 'alter', "
                                      "replica = 2, change = 'per_peer', {}}}]",
                                      lie))
                        .cluster);
    cluster.replica(2).propose(7);
    cluster.replica(0).propose(8);
    cluster.run_for(12'000);
    EXPECT_EQ(cluster.replica(0).status().ignored, 0b100) << lie;
    EXPECT_EQ(cluster.replica(0).output().size(), 1) << lie;
  }
}

TEST(Byzantine, ATrespassLandsNowhereAndCostsItsQueuePair) {
  Cluster cluster(quick("fault = [{kind = 'trespass', replica = 2}]").cluster);
  std::uint64_t refused = 0;
  cluster.network().subscribe([&](const RdmaEvent& event) {
    EXPECT_FALSE(event.dropped_because.empty());
    refused += event.dropped_because.starts_with("the peer does not open") ? 1 : 0;
  });
  cluster.run_for(20'000);
  EXPECT_GE(refused, 3);
}

}  // namespace
}  // namespace ubft
