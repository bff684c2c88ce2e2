// What users stored with a release opens whole in this one.
#include <gmock/gmock.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "sim/kernel/description.hpp"
#include "sim/scenario/scenario.hpp"
#include "tests/support/shell.hpp"

namespace ubft {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class Release010 : public Shell {
 protected:
  Release010() {
    copy(UBFT_TESTS_DIR "/release/0.1.0", folder, std::filesystem::copy_options::recursive);
  }

  [[nodiscard]] json json_in(const std::string& file) const { return json::parse(contents(file)); }
};

TEST_F(Release010, ItsLogIsDecodedAsItWas) {
  EXPECT_EQ(run("ubft-sim log log.jsonl").out, contents("log.txt"));
}

// The RTL may change, but not what a kvstore sees of it.
TEST_F(Release010, ItsLogReplays) {
  const Outcome replay =
      run("ubft-sim replay log.jsonl --ignore-timing --port input,output,remoteUpdate");
  EXPECT_EQ(replay.code, 0) << replay.err;
  EXPECT_THAT(replay.out, HasSubstr("No difference in 8 transactions"));
}

TEST_F(Release010, ItsScenarioAndProfileGiveAResultWithEveryFieldThatItHad) {
  ASSERT_EQ(run("ubft-sim run suite/every_key.toml --json new.json").code, 0);
  const json now = json_in("new.json").flatten();
  const json stored = json_in("result.json").flatten();
  for (const auto& [path, value] : stored.items()) {
    ASSERT_TRUE(now.contains(path)) << path;
    EXPECT_STREQ(now[path].type_name(), value.type_name()) << path;
  }
  for (const char* path : {"/format", "/result", "/seed", "/decisions", "/waivers/0/reason"})
    EXPECT_EQ(now[path], stored[path]) << path;
}

TEST_F(Release010, ItsBundlesScenarioFailsAsItDid) {
  const Outcome outcome = run("ubft-sim run resolved.toml");
  EXPECT_EQ(outcome.code, 1);
  EXPECT_THAT(outcome.out, HasSubstr("there were 2 decisions, not 3"));
}

// It stored every profile as the default one with each value replaced.
TEST_F(Release010, ItsStoredProfilesDoNotGainTheRealStacksHabits) {
  const std::string log = contents("log.jsonl");
  const std::string settings = json::parse(log.substr(0, log.find('\n')))["settings"];
  ASSERT_THAT(settings, HasSubstr("profile = \"vitis-roce\""));
  const Profile profile = Scenario::parse(settings).cluster.profile;
  EXPECT_EQ(profile.pipeline.depth, 0);
  EXPECT_TRUE(profile.rules.awaits_acks);
  EXPECT_EQ(
      profile.rules.write_shows_within + profile.rules.read_slots + profile.rules.wedging_beats, 0);
}

TEST_F(Release010, ItsShardsMergeWithEveryRunWhole) {
  EXPECT_EQ(run("ubft-sim merge shard1.json shard2.json --json all.json --html all.html").code, 1);
  const json merged = json_in("all.json");
  EXPECT_EQ(merged["runs"].size(), 4);
  EXPECT_EQ(merged["bundles"].size(), 2);
  for (const char* name : {"shard1.json", "shard2.json"}) {
    const json shard = json_in(name);
    for (const json& stored : shard["runs"])
      EXPECT_EQ(std::count(merged["runs"].begin(), merged["runs"].end(), stored), 1) << stored;
  }
}

TEST_F(Release010, EveryFigureOfItsCurvesIsCompared) {
  EXPECT_THAT(
      run("ubft-sim sweep consensus --replicas 3 --max-in-flight 4 --against consensus.csv").out,
      HasSubstr("consensus.csv: 9 figures"));
  EXPECT_THAT(run("ubft-sim sweep rdma --profile coyote --max-size 256 --against rdma.csv").out,
              HasSubstr("rdma.csv: 9 figures"));
}

TEST_F(Release010, ItsCoreDescriptionIsRead) {
  const CoreDescription core(TomlTable::read(folder / "core.toml"), "core.toml");
  EXPECT_EQ(core.traits.sizes, (std::vector<std::uint32_t>{3, 5}));
  EXPECT_EQ(core.traits.queue_pairs.size(), 5);
  EXPECT_EQ(core.regions.size(), 1);
  EXPECT_EQ(core.start.size(), 6);
}

TEST_F(Release010, ItsDescriptionOfOurCoreGetsTheKeysThatItLacks) {
  std::ofstream(folder / "ours.toml") << R"(top = "ubft_core")";
  const CoreDescription stored(TomlTable::read(folder / "ours.toml"), "ours.toml");
  const CoreDescription today(TomlTable::read(UBFT_TESTS_DIR "/../rtl/core.toml"), "core.toml");
  EXPECT_EQ(stored.traits.channels, today.traits.channels);
  EXPECT_EQ(stored.traits.restarts_address, today.traits.restarts_address);
}

TEST_F(Release010, ItsChecksKeepTheirNames) {
  const std::string listed = '\n' + run("ubft-sim checks").out;
  std::istringstream names(contents("checks.txt"));
  for (std::string name; names >> name;) EXPECT_THAT(listed, HasSubstr('\n' + name + ' '));
}

}  // namespace
}  // namespace ubft
