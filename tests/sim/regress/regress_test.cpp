#include "sim/regress/regress.hpp"

#include <gmock/gmock.h>
#include <unistd.h>

#include <csignal>

#include "models/io/json.hpp"
#include "sim/kernel/intercepted_design.hpp"
#include "tests/support/golden.hpp"
#include "tests/support/shell.hpp"

namespace ubft {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Regress : public Shell {
 protected:
  void SetUp() override {
    Shell::SetUp();
    std::filesystem::create_directories(folder / "suite/more");
    create("suite/fast.toml", "base_latency = '100ns'");
    create("suite/good.toml",
           "profile = 'fast.toml'\nquiet_period = 0\nload = [{replica = 0, count = 2}]");
    create("suite/more/slow.toml", "seed = 7\nmax_time = 500\nload = [{replica = 0, count = 1}]");
    create("suite/more/wrong.toml", "quiet_period = 0\nexpect.decisions = 1");
    create("suite/._good.toml", "what an archiver left");
  }

  /// Without what may differ from one time to the next.
  Json stable(const std::string& file) {
    Json json = Json::parse(contents(file));
    json.erase("bundles");
    for (Json& each : json["runs"]) each.erase("wall_s");
    return json;
  }
};

TEST_F(Regress, GroupsFailuresByCheckWithLinesAndBundles) {
  expect_golden(
      "regress.txt",
      transcript({
          "ubft-sim regress suite --seeds 4 --json all.json | sed 's/: .*dev run/: dev run/'",
          "ls waves",
          "ubft-sim regress . suite/good.toml --filter good --jobs 1",
          "ubft-sim regress suite --seeds 4 --jobs 1 --fail-fast --out first | tail -n 2",
      }));
  const Json all = Json::parse(contents("all.json"));
  EXPECT_EQ(all["runs"].size(), 12);
  EXPECT_EQ(all["groups"].size(), 2);

  run("ubft-sim run suite/good.toml --seed 3 --json one.json");
  Json one = Json::parse(contents("one.json"));
  one.erase("wall_s");
  EXPECT_EQ(stable("all.json")["runs"][2], one);
}

TEST_F(Regress, AReproducingLineFailsTheSameWay) {
  run("mutant-wrong_k regress suite/good.toml --seeds 2 --json all.json");
  const Json failed = Json::parse(contents("all.json"))["runs"][1];
  EXPECT_EQ(run(failed["reproduce"].get<std::string>() + " --json again.json").code, 1);
  EXPECT_EQ(Json::parse(contents("again.json"))["digest"], failed["digest"]);
}

TEST_F(Regress, SaysWhyItLeftNoBundle) {
  const Outcome outcome = run("ubft-sim regress suite/more/wrong.toml --out suite/good.toml");
  EXPECT_EQ(outcome.code, 1);
  EXPECT_THAT(outcome.err, HasSubstr("with seed 1: There is no bundle: "));
}

TEST_F(Regress, MergedShardsEqualTheWhole) {
  run(R"(ubft-sim regress suite --seeds 3 --json whole.json
         for i in 1 2 3 4; do ubft-sim regress suite --seeds 3 --shard $i/4 --json $i.json; done)");
  EXPECT_EQ(run("ubft-sim merge 3.json 1.json 4.json 2.json --json merged.json").code, 1);
  EXPECT_EQ(stable("merged.json"), stable("whole.json"));
  EXPECT_EQ(stable("2.json")["runs"].size(), 2);
}

TEST_F(Regress, BadUsageAndShardsThatDoNotAddUpAreRefused) {
  run(R"(for i in 1 2 3; do ubft-sim regress suite/good.toml --seeds 2 --shard $i/3 --json $i.json; done
         ubft-sim regress suite/good.toml --seeds 3 --shard 2/3 --json seeds.json
         ubft-sim regress suite/good.toml --seeds 2 --shard 2/2 --json half.json
         mutant-wrong_k regress suite/good.toml --seeds 2 --shard 2/3 --json rtl.json
         ubft-sim run --json run.json; mkdir empty)");
  expect_golden("bad_regressions.txt",
                transcript({
                    "ubft-sim merge 1.json 2.json 3.json | tail -n 2",
                    "ubft-sim merge 2.json",
                    "ubft-sim merge 1.json 2.json 2.json",
                    "ubft-sim merge 1.json seeds.json",
                    "ubft-sim merge 1.json half.json",
                    "ubft-sim merge 1.json rtl.json",
                    "ubft-sim merge run.json",
                    "head -c 30 1.json >cut.json; ubft-sim merge cut.json",
                    "yes [ | head -n 99999 >deep.json; ubft-sim merge deep.json",
                    "ubft-sim merge 1.json 2.json 3.json --json 1.json",
                    "ubft-sim regress suite --shard 0/2",
                    "ubft-sim regress suite --shard 2",
                    "ubft-sim regress suite --seeds 0",
                    "ubft-sim regress suite --seeds 99999",
                    "ubft-sim regress suite --time-limit soon",
                    "ubft-sim regress suite --filter none",
                    "ubft-sim regress suite --junit suite/good.toml",
                    "ubft-sim regress suite --html nowhere/a.html",
                    "ubft-sim regress empty",
                    "ubft-sim regress missing.toml",
                    "echo 'replicsa = 3' >suite/typo.toml; ubft-sim regress suite",
                }));
}

TEST_F(Regress, UsersTextStaysTextInEveryReport) {
  create("suite/<img src=x>\"&'\x01\xff.toml", "quiet_period = 0\nexpect.decisions = 1");
  const Outcome outcome =
      run("ubft-sim regress suite --filter img --json a.json --junit a.xml --html a.html "
          "--curves " UBFT_TESTS_DIR "/../docs/curves/consensus.csv");
  EXPECT_EQ(outcome.code, 1) << outcome.err;
  EXPECT_THAT(outcome.out, Not(HasSubstr("\x01")));
  EXPECT_EQ(Json::parse(contents("a.json"))["runs"][0]["scenario"],
            "suite/<img src=x>\"&'\x01\ufffd.toml");
  create("read.py",
         "import xml.etree.ElementTree as "
         "E\nprint(E.parse('a.xml').find('*/testcase[failure]').get('classname'))");
  EXPECT_EQ(run("python3 -X utf8 read.py").out, "suite/<img src=x>\"&'\ufffd\ufffd.toml\n");
  const std::string html = contents("a.html");
  EXPECT_THAT(html, Not(HasSubstr("<img")));
  EXPECT_THAT(html, HasSubstr("&#60;img src=x&#62;"));
  EXPECT_THAT(html, HasSubstr("proposals in flight"));
}

TEST_F(Regress, CtrlCKeepsTheResultsSoFar) {
  create("suite/long.toml", "load = [{replica = 0, count = 100000000}]");
  // With one job, a worker that has used two seconds is the second.
  const Outcome outcome = run(R"(
      ubft-sim regress suite/good.toml suite/long.toml --jobs 1 --json a.json --junit a.xml &
      while kill -0 $! && ! ps -o times= --ppid $! | grep -qv ' [01]$'; do sleep 0.1; done
      kill -INT $!; wait $!)");
  EXPECT_EQ(outcome.code, 130);
  EXPECT_THAT(outcome.out, HasSubstr("1 passed, 0 failed, 1 not run\nINCOMPLETE"));
  EXPECT_EQ(Json::parse(contents("a.json"))["runs"].size(), 1);
  EXPECT_THAT(contents("a.xml"), HasSubstr("errors=\"1\""));
  EXPECT_EQ(run("ubft-sim merge a.json").code, 1);
}

TEST(Workers, OneThatCrashesOrHangsIsOneFailedRun) {
  std::size_t current = 0;
  const Plan plan{5, [&](std::size_t index) {
                    current = index;
                    return Scenario{.name = "run", .cluster = {.seed = index}, .quiet_period = 0};
                  }};
  const InterceptedDesign design(linked_design(), [&](int, Core& core, CorePins&) {
    if (current == 1) std::raise(SIGKILL);
    if (current == 2) pause();
    if (current == 3) _exit(0);
    core.eval();
  });
  const Regression regression = regress(plan, {.workers = {2, Workers::Seconds(4)}}, design);
  std::vector<std::string> messages;
  for (const RunRecord& run : regression.runs) messages.push_back(run.message);
  EXPECT_THAT(messages,
              ElementsAre("", "worker.survives: the worker crashed: it died of signal 9 (Killed)",
                          "worker.time_limit: the run took more than 4 s of wall time",
                          "worker.survives: the worker crashed: it exited with 0", ""));
  EXPECT_EQ(regression.tally(), "2 passed, 3 failed");
}

TEST(Shards, ShareOutEveryRunOnce) {
  for (std::uint64_t runs = 0; runs < 9; ++runs) {
    std::multiset<std::uint64_t> dealt;
    for (std::uint64_t index = 1; index <= 4; ++index) {
      const Shard shard{index, 4};
      for (std::uint64_t position = 0; position < shard.share_of(runs); ++position)
        dealt.insert(shard.run_at(position));
    }
    EXPECT_EQ(dealt.size(), runs);
    for (std::uint64_t run = 0; run < runs; ++run) EXPECT_EQ(dealt.count(run), 1);
  }
}

}  // namespace
}  // namespace ubft
