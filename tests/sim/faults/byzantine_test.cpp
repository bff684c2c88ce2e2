// Replicas that lie.
#include "tests/sim/faults/byzantine.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/ubft/letter.hpp"

// A test here must use the fixture, which demands that its lies arrive.
#pragma push_macro("TEST")
#undef TEST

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

class Follower : public Byzantine, public testing::WithParamInterface<Lie> {};

TEST_P(Follower, ChangesTheRunButCannotDeposeTheLeader) {
  Scenario scenario = scenario_with(GetParam(), {2});
  scenario.cluster.core.slow_path_timeout = 0;  // so that there are records to lie about
  const Result result = survive(scenario);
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
                    Lie{"GoesToExtremes", {"kind = 'alter', change = 'extreme'"}},
                    Lie{"SaysAnything", {"kind = 'alter', change = 'random'"}},
                    Lie{"Forges", {"kind = 'forge'"}},
                    Lie{"Suspects", {"kind = 'forge', message = 'SUSPECT'"}},
                    Lie{"ForgesADeposal", {"kind = 'forge', message = 'DEPOSAL'"}},
                    Lie{"ForgesACertificate", {"kind = 'forge', message = 'CERTIFICATE'"}},
                    Lie{"Floods", {"kind = 'flood'"}}, Lie{"Scribbles", {"kind = 'scribble'"}},
                    Lie{"Trespasses", {"kind = 'trespass'"}}),
    name_of_lie);

TEST_F(Byzantine, FFollowersOfALargerClusterCannotDeposeTheLeader) {
  const Lie plot{"",
                 {"kind = 'forge', message = 'SUSPECT'", "kind = 'forge', message = 'DEPOSAL'",
                  "kind = 'drop', message = 'PROMISES'"}};
  const Result result = survive(scenario_with(plot, {1, 3}, 5));
  EXPECT_GE(result.decisions, 36);
  EXPECT_EQ(result.views, 0);
}

TEST_F(Byzantine, AFollowerThatWastesTheDefaultSignersTimeCannotDeposeTheLeader) {
  const Result result = survive(Scenario::parse(R"(
      profile = "generic-100g"
      load = [{replica = 1, count = 1}]
      fault = [{kind = "forge", replica = 2}, {kind = "drop", replica = 2, message = "REQUEST_ECHO"},
               {kind = "alter", replica = 2, message = "PROMISES", field = "view"}])"));
  EXPECT_GE(result.slow_decisions, 1);
  EXPECT_EQ(result.views, 0);
}

class Leader : public Byzantine, public testing::WithParamInterface<Lie> {};

TEST_P(Leader, IsReplaced) {
  const Result result = survive(scenario_with(GetParam(), {0}));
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

TEST_F(Byzantine, ALeaderThatCensorsOneOriginIsReplacedThoughItKeepsDeciding) {
  const Result result = survive(quick(R"(
      load = [{replica = 0, count = 100_000, in_flight = 6}, {replica = 2, count = 1}]
      fault = [{kind = "censor", replica = 0, origins = [2]}])"));
  EXPECT_EQ(result.views, 1);
  EXPECT_GT(result.fast_decisions, 60);
}

TEST_F(Byzantine, AForgedNewViewIsRefusedAndTheNextLeaderTakesOver) {
  const Result result = survive(Scenario::read(UBFT_TESTS_DIR "/scenarios/forged_new_view.toml"));
  EXPECT_GE(result.views, 2);
}

TEST_F(Byzantine, ATwinLeaderProposesOtherValuesAndCannotSplitItsFollowers) {
  const Scenario scenario = Scenario::read(UBFT_TESTS_DIR "/scenarios/twin_leaders.toml");
  Cluster& cluster = cluster_of(scenario);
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
  EXPECT_GE(survive(scenario).decisions, 24);
}

TEST_F(Byzantine, AReplicaThatSignsABadModelOrSendsABadBatchIsIgnored) {
  for (const char* lie :
       {"message = 'MODEL', field = 'model_view'", "message = 'REQUEST', field = 'origin'"}) {
    Cluster& cluster =
        cluster_of(quick(fmt::format("core.slow_path_timeout = 0\nfault = [{{kind = 'alter', "
                                     "replica = 2, change = 'per_peer', {}}}]",
                                     lie)));
    cluster.replica(2).propose(7);
    cluster.replica(0).propose(8);
    cluster.run_for(12'000);
    EXPECT_EQ(cluster.replica(0).status().ignored, 0b100) << lie;
    EXPECT_EQ(cluster.replica(0).output().size(), 1) << lie;
  }
}

TEST_F(Byzantine, ATrespassLandsNowhereAndCostsItsQueuePair) {
  Cluster& cluster = cluster_of(quick("fault = [{kind = 'trespass', replica = 2}]"));
  std::uint64_t refused = 0;
  cluster.network().subscribe([&](const RdmaEvent& event) {
    EXPECT_FALSE(event.dropped_because.empty());
    refused += event.refused ? 1 : 0;
  });
  cluster.run_for(20'000);
  EXPECT_GE(refused, 3);
  EXPECT_EQ(cluster.lies_arrived(0), refused);
}

std::vector<std::uint32_t> values_in(const std::vector<Decision>& decisions) {
  std::vector<std::uint32_t> values(decisions.size());
  std::ranges::transform(decisions, values.begin(), &Decision::m);
  return values;
}

Letter::Data mail_at(Cluster& cluster, int receiver, std::uint64_t address) {
  Letter::Data record(line::kRecordBytes);
  cluster.replica(receiver).memory().read(address, record);
  return record;
}

TEST_F(Byzantine, AForgedRequestHoldsTogetherSoItIsDecidedUnlessAnEditSpoilsIt) {
  for (const std::string_view field : {"", "hash", "signature", "subject", "length"}) {
    Cluster& cluster = cluster_of(quick(fmt::format(
        R"(fault = [{{kind = "forge", replica = 2, message = "SIGNED_REQUEST", times = 1, edit = [
             {{field = "batches", to = 2}}, {{field = "size", to = 1}}, {{field = "value", to = 7}},
             {{field = "size", batch = 1, to = 2}}, {{field = "value", batch = 1, to = 8}},
             {{field = "value", batch = 1, proposal = 1, to = 9}}, {}]}}])",
        field.empty() ? "" : fmt::format("{{field = '{}', to = 1}}", field))));
    cluster.run_for(8000);
    EXPECT_EQ(values_in(cluster.replica(1).remote_updates()),
              (field.empty() ? std::vector<std::uint32_t>{7, 8, 9} : std::vector<std::uint32_t>()))
        << field;
  }
}

TEST_F(Byzantine, AnAlteredRequestIsHashedAndSignedAgain) {
  Cluster& cluster = cluster_of(quick(R"(
      fault = [{kind = "drop", replica = 2, message = "REQUEST"},
               {kind = "alter", replica = 2, message = "SIGNED_REQUEST", edit = [{field = "value", to = 9}]}])"));
  cluster.replica(2).propose(7);
  cluster.run_for(16'000);
  EXPECT_THAT(values_in(cluster.replica(1).remote_updates()), testing::ElementsAre(9));
}

TEST_F(Byzantine, AForgedLockIsTheSameForEachPeerUnlessAnEditTellsThemApart) {
  const auto locks = [&](std::string_view edit) {
    Cluster& cluster = cluster_of(quick(fmt::format(
        "fault = [{{kind = 'forge', replica = 0, message = 'LOCK', times = 2, every = 100, "
        "edit = [{}]}}]",
        edit)));
    cluster.run_for(1500);
    EXPECT_EQ(cluster.lies_arrived(0), 4);
    const std::uint64_t second = region_of(0) + 8 * line::kBlockBytes + line::kBytes;
    const auto second_at = [&](int peer) {
      return line::describe(Bytes(mail_at(cluster, peer, second)).first(line::kBytes));
    };
    return std::pair(second_at(1), second_at(2));
  };
  const auto [first, second] = locks("");
  EXPECT_EQ(first, second);
  EXPECT_THAT(first, testing::MatchesRegex("LOCK 1 PREPARE view=0 origin=0 serial=1 .*]"));
  const auto [spared, edited] = locks("{field = 'serial', to = 5, towards = [2]}");
  EXPECT_EQ(spared, first);
  EXPECT_THAT(edited, testing::MatchesRegex("LOCK 1 PREPARE view=0 origin=0 serial=5 .*]"));
  EXPECT_THAT(locks("{field = 'stamp'}").first, testing::HasSubstr("BAD_"));
}

TEST_F(Byzantine, LiarsShareTheirKeysButACrashedReplicaKeepsItsOwn) {
  const auto view_with = [&](std::string_view other_fault) {
    Cluster& cluster = cluster_of(quick(
        fmt::format("more_than_f = true\n"
                    "fault = [{{kind = 'forge', replica = 2, message = 'DEPOSAL', times = 1}}, {}]",
                    other_fault)));
    cluster.run_for(4000);
    return cluster.view();
  };
  EXPECT_EQ(view_with("{kind = 'scribble', replica = 1}"), 1);
  EXPECT_EQ(view_with("{kind = 'crash', replica = 1}"), 0);
}

TEST_F(Byzantine, AForgedQuorumInALargerClusterHasTheSignatureOfEachLiarAndOfNobodyElse) {
  const Scenario scenario =
      scenario_with({"", {"kind = 'forge', message = 'CERTIFICATE', times = 1"}}, {1, 3}, 5);
  Cluster& cluster = cluster_of(scenario);
  cluster.run_for(2000);
  Letter::Data record = mail_at(cluster, 0, line::mailbox(1, line::Message::kCertificate));
  Signer signer({}, {}, scenario.cluster.seed, 0, 5);
  for (int replica = 0; replica < 5; ++replica) {
    Letter::Data question(record.begin(), record.begin() + line::kBytes);
    std::ranges::copy(signature_in(record, replica), std::back_inserter(question));
    Signer::kOperation.set(question, Signer::kVerify);
    Signer::kKey.set(question, static_cast<std::uint64_t>(replica));
    EXPECT_EQ(signer.answer(question).bytes[0], replica % 2) << replica;
  }
}

}  // namespace
}  // namespace ubft

#pragma pop_macro("TEST")
