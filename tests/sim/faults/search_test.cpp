#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <set>

#include "models/faults/plan.hpp"
#include "sim/cluster/defaults.hpp"
#include "sim/fuzz/corpus.hpp"
#include "sim/fuzz/generator.hpp"
#include "sim/fuzz/mutator.hpp"
#include "sim/fuzz/trial.hpp"
#include "tests/sim/faults/quick.hpp"
#include "tests/support/shell.hpp"

namespace ubft::fuzz {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Features = std::vector<Feature>;

TEST(Corpus, KeepsAScenarioWhileItHoldsAFeature) {
  Corpus corpus;
  EXPECT_TRUE(corpus.offer(1, {}, Features{10, 11}, 100).is_kept);
  EXPECT_FALSE(corpus.offer(2, {}, Features{10, 11}, 60).is_kept) << "not cheap enough";
  EXPECT_THAT(corpus.offer(3, {}, Features{10}, 50).dropped, IsEmpty());
  EXPECT_THAT(corpus.offer(4, {}, Features{11, 12}, 50).dropped, ElementsAre(1));
  EXPECT_EQ(corpus.size(), 2);
  EXPECT_EQ(corpus.reached(FeatureKind::kCoverage), 3);
}

TEST(Corpus, AFewNewPairsEarnAPlaceOnlyForAStoredScenario) {
  const Features pair{static_cast<Feature>(FeatureKind::kOverlap) << kFeatureHashBits};
  Corpus corpus;
  EXPECT_FALSE(corpus.offer(1, {}, pair, 100).is_kept);
  EXPECT_TRUE(corpus.offer(2, {}, pair, 100, Corpus::Bar::kAnyFeature).is_kept);
}

/// How often, in a thousand choices, entry 1 is chosen.
int turns_of_the_first(const Corpus& corpus) {
  Random random(1, "test");
  int turns = 0;
  for (int choice = 0; choice < 1000; ++choice) turns += corpus.choose(random) == 1 ? 1 : 0;
  return turns;
}

TEST(Corpus, PrefersWhatIsCheapRareAndHasNotFailed) {
  const auto two_entries = [](std::uint64_t second_cost) {
    Corpus corpus;
    corpus.offer(1, {}, Features{10}, 100);
    corpus.offer(2, {}, Features{11}, second_cost);
    return corpus;
  };
  EXPECT_NEAR(turns_of_the_first(two_entries(100)), 500, 60);
  EXPECT_NEAR(turns_of_the_first(two_entries(900)), 900, 40);

  Corpus common = two_entries(100);
  for (Corpus::Id id = 3; id < 20; ++id) common.offer(id, {}, Features{11}, 100);
  EXPECT_GT(turns_of_the_first(common), 600);

  Corpus failing = two_entries(100);
  for (int mutant = 0; mutant < 8; ++mutant) failing.charge(2, 100, true);
  EXPECT_GT(turns_of_the_first(failing), 850);
}

TEST(Trial, LeavesTheRunAsItIsAndSeesMoreInAChangeOfView) {
  const Scenario calm = with_load_everywhere(quick(""));
  const Scenario crash = with_load_everywhere(quick("fault = [{kind = 'crash', replica = 0}]"));
  const Trial plain = Trial::of(calm, linked_design());
  const Trial eventful = Trial::unpack(Trial::of(crash, linked_design()).packed());
  EXPECT_EQ(json::parse(eventful.result)["digest"],
            json::parse(to_json(crash, run(crash)))["digest"]);
  EXPECT_GT(eventful.cost, plain.cost);

  Corpus corpus;
  corpus.offer(1, calm, plain.features, plain.cost);
  const std::uint64_t before = corpus.reached(FeatureKind::kCoverage);
  corpus.offer(2, crash, eventful.features, eventful.cost);
  EXPECT_GT(before, 50);
  EXPECT_GT(corpus.reached(FeatureKind::kCoverage), before + 50);
}

TEST(Generator, UsesEachIngredientInSomeScenariosAndNotInMost) {
  constexpr std::uint64_t kSeeds = 300;
  std::map<std::string, std::uint64_t> uses;
  std::set<ProposalPattern> patterns;
  for (std::uint64_t seed = 1; seed <= kSeeds; ++seed) {
    const Scenario scenario = generate_scenario(seed, linked_design().traits());
    const ClusterOptions& cluster = scenario.cluster;
    const auto note = [&](const std::string& name, const auto& parts, auto is_one) {
      uses[name] += std::ranges::any_of(parts, is_one) ? 1 : 0;
    };
    uses["default timers"] += cluster.core.view_timeout ? 0 : 1;
    uses["torn writes"] += cluster.profile.torn_probability > 0 ? 1 : 0;
    note("events", cluster.node_faults, [](const NodeFault& it) { return it.triggers.any(); });
    note("edits", cluster.node_faults, [](const NodeFault& it) { return !it.edits.empty(); });
    note("slow kvstore", cluster.stalls,
         [](const Stall& it) { return it.port == Port::kRemoteUpdate && it.rule.until == kNever; });
    note("wraps the log", scenario.loads,
         [&](const Load& it) { return it.count > 6 * 4 * cluster.core.window.value_or(8192); });
    note("proposes after a restart", cluster.node_faults, [&](const NodeFault& fault) {
      return fault.restarts() && std::ranges::any_of(scenario.loads, [&](const Load& it) {
               return it.replica == fault.node &&
                      cluster.profile.clock.time_of(it.at) > fault.until;
             });
    });
    for (const Load& load : scenario.loads) patterns.insert(load.pattern);
  }
  for (const auto& [name, count] : uses) {
    EXPECT_GT(count, 0) << name;
    EXPECT_LT(count, kSeeds / 2) << name;
  }
  EXPECT_EQ(patterns.size(), kProposalPatternNames.size());
}

TEST(Mutator, EveryGenerationIsNewFairAndComesBackFromItsFile) {
  const SearchSpace space{linked_design().traits()};
  Random random(1, "test");
  for (std::uint64_t seed = 1; seed <= 10; ++seed) {
    const Scenario donor = generate_scenario(seed + 100, space.core);
    Scenario parent = generate_scenario(seed, space.core);
    for (int generation = 0; generation < 20; ++generation) {
      const Scenario mutant = mutate(parent, donor, space, random);
      const std::string text = mutant.to_brief_toml();
      ASSERT_NE(text, parent.to_brief_toml());
      ASSERT_EQ(Scenario::parse(text).to_toml(), mutant.to_toml());
      ASSERT_FALSE(mutant.cluster.more_than_f) << text;
      for (const LinkFault& fault : mutant.cluster.faults)
        ASSERT_TRUE(fault.heals() || fault.kind == LinkFault::Kind::kDelay) << text;
      for (const Stall& stall : mutant.cluster.stalls)
        ASSERT_TRUE(stall.rule.until != kNever || stall.rule.probability < 1) << text;
      parent = mutant;
    }
  }
}

class GuidedSearch : public Shell {
 protected:
  json search(const std::string& command) {
    const Outcome outcome = run(command + " --json found.json");
    EXPECT_LE(outcome.code, 1) << outcome.err;
    return json::parse(contents("found.json"));
  }
  std::string files_in(const std::string& name) { return run("ls " + name).out; }
};

TEST_F(GuidedSearch, PassesOnOurCoreAndIsTheSameWithAnyNumberOfJobs) {
  const std::string command = "ubft-sim fuzz --runs 16 --replicas 3 --profile generic-100g ";
  const json one = search(command + "--jobs 1 --corpus one");
  EXPECT_EQ(one["passed"], 16);
  EXPECT_GT(one["search"]["coverage"], 300);
  EXPECT_GT(one["search"]["processor_s"], 0);
  search(command + "--jobs 3 --corpus three");
  EXPECT_EQ(files_in("three"), files_in("one"));
  EXPECT_EQ(run("ls one | wc -l").out, one["search"]["corpus"].dump() + "\n");
}

TEST_F(GuidedSearch, BreaksTheExampleCoreAndStopsThereWithAFileThatReplays) {
  const json found = search("example fuzz --replicas 3 --runs 500 --fail-fast --out out");
  ASSERT_EQ(found["failed"], 1);
  const json& find = found["search"]["finds"].front();
  EXPECT_EQ(find["first_run"], found["passed"].get<int>() + 1);
  EXPECT_EQ(find["processor_s"], found["runs"][0]["found_after_s"]);
  EXPECT_GT(found["search"]["coverage"], 10);
  const Outcome again = run("example run " + found["runs"][0]["scenario"].get<std::string>());
  EXPECT_EQ(again.code, 1);
  EXPECT_THAT(again.out, HasSubstr(found["runs"][0]["digest"].get<std::string>()));
}

TEST_F(GuidedSearch, GoesOnFromItsCorpusAndLeavesAUsersFilesAlone) {
  const json first = search("example fuzz --replicas 3 --runs 10 --corpus kept");
  create("kept/mine.toml", "load = [{replica = 0, count = 1}]");
  create("kept/mine_again.toml", "load = [{replica = 0, count = 1}]");
  create("kept/damaged.toml", "load = [");
  const Outcome outcome =
      run("example fuzz --replicas 3 --runs 10 --corpus kept --json second.json");
  EXPECT_THAT(outcome.err, HasSubstr("warning: left out of the search: kept/damaged.toml:1"));
  const json second = json::parse(contents("second.json"))["search"];
  EXPECT_EQ(second["stored"], first["search"]["corpus"].get<int>() + 2);
  EXPECT_GE(second["coverage"], first["search"]["coverage"]);
  EXPECT_GT(second["combinations"], first["search"]["combinations"]);
  EXPECT_EQ(files_in("kept | grep -v kept-"), "damaged.toml\nmine.toml\nmine_again.toml\n");
}

TEST_F(GuidedSearch, KeepsItsCorpusWhenItIsKilled) {
  run(R"(example fuzz --replicas 3 --time 1h --jobs 1 --corpus kept >/dev/null &
         until [ $(ls kept | wc -l) -ge 3 ] || ! kill -0 $!; do sleep 0.01; done
         kill -KILL $!; wait)");
  const Outcome outcome = run("example regress kept");
  EXPECT_EQ(outcome.code, 0) << outcome.out << outcome.err;
}

TEST_F(GuidedSearch, ShardsMakeDifferentRunsAndMerge) {
  run("for i in 1 2; do example fuzz --replicas 3 --runs 11 --shard $i/2 --corpus $i --json "
      "$i.json; done");
  EXPECT_EQ(run("ls 1 2 | sort | uniq -d").out, "");
  const json whole = search("example merge 1.json 2.json --html all.html --junit all.xml");
  EXPECT_EQ(whole["passed"].get<int>() + whole["failed"].get<int>(), 11);
  const auto time_of = [&](const std::string& file) {
    return json::parse(contents(file))["search"]["processor_s"].get<double>();
  };
  EXPECT_DOUBLE_EQ(time_of("found.json"), time_of("1.json") + time_of("2.json"));
  EXPECT_THAT(contents("all.html"), HasSubstr("11 new, 0 from the corpus"));
  EXPECT_THAT(contents("all.xml"), HasSubstr("11 new, 0 from the corpus"));
}

}  // namespace
}  // namespace ubft::fuzz
