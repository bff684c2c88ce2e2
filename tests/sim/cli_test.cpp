#include <gtest/gtest.h>

#include "models/io/json.hpp"
#include "tests/support/golden.hpp"
#include "tests/support/shell.hpp"

namespace ubft {
namespace {

using CommandLine = Shell;

TEST_F(CommandLine, DecodesAndEncodesWords) {
  expect_golden("words.txt",
                transcript({
                    "ubft-sim encode meta op=1 qpn=7 raddr=0x123456789a len=64",
                    "ubft-sim decode meta 0x2000091a2b3c4d0000000000000000039",
                    "ubft-sim decode input 0000_0009_0000_002A 0",
                    "ubft-sim decode decision 0x10000000500000007",
                    "ubft-sim decode status $(ubft-sim encode status kind=2 status=10 len=4)",
                    R"(printf '\xef\xbb\xbf0x7\r\n\r\n  8 ' | ubft-sim decode input)",
                    R"(printf '7\nxyz\n' | ubft-sim decode input)",
                    "head -c 5000 /dev/zero | ubft-sim decode input",
                    "ubft-sim decode input 0x10000000000000000",
                    "ubft-sim decode mata 0",
                    "ubft-sim encode meta op=8",
                    "ubft-sim encode meta len=-1",
                    "ubft-sim encode meta length=1",
                    "ubft-sim encode meta op=1 op=0",
                    "ubft-sim encode meta op",
                }));
}

TEST_F(CommandLine, DecodeAnswersEachLineBeforeItReadsTheNext) {
  const Outcome outcome = run(R"(
      coproc ubft-sim decode decision
      echo 0x100000002 >&"${COPROC[1]}"
      read -r -t 60 answer <&"${COPROC[0]}"
      echo "$answer")");
  EXPECT_EQ(outcome.out, "m=2 k=1\n");
}

TEST_F(CommandLine, ExplainsBadUsage) {
  create("even.toml", "\nreplicas = 4");
  create("idle.toml", "quiet_period = 1");
  expect_golden("bad_usage.txt", transcript({
                                     "ubft-sim rnu",
                                     "ubft-sim run --sede 3",
                                     "ubft-sim run idle.toml even.toml",
                                     "ubft-sim run --seed -1",
                                     "ubft-sim run --power-up ones",
                                     "ubft-sim run --log-memory",
                                     "ubft-sim run absent.toml",
                                     "ubft-sim run .",
                                     "ubft-sim run even.toml",
                                     "ubft-sim run --waves run.wave",
                                     "ubft-sim run --json absent/result.json",
                                     "ubft-sim run idle.toml --log ./idle.toml",
                                     "ubft-sim run --log /dev/full",
                                     "ubft-sim checks >/dev/full",
                                     "PATH= $(type -p ubft-sim) run --waves run.vcd",
                                     "ls",
                                 }));
}

// Checks' names never change, so this file may only grow.
TEST_F(CommandLine, ListsTheChecks) { expect_golden("checks.txt", run("ubft-sim checks").out); }

TEST_F(CommandLine, RunsTheBundledScenarioFromAnyFolder) {
  const Outcome outcome = run("ubft-sim run --seed 5 --json result.json");
  EXPECT_EQ(outcome.code, 0);
  EXPECT_TRUE(outcome.out.ends_with("\nPASS\n")) << outcome.out;

  const Json result = Json::parse(contents("result.json"));
  EXPECT_EQ(result["format"], 1);
  EXPECT_EQ(result["result"], "pass");
  EXPECT_EQ(result["seed"], 5);
  EXPECT_EQ(result["decisions"], 6);
  EXPECT_EQ(result["failures"], Json::array());
  EXPECT_EQ(result["version"], UBFT_VERSION);
  EXPECT_EQ(result["rtl_hash"].get<std::string>().size(), 16);
  EXPECT_NE(outcome.out.find(result["digest"]), std::string::npos);
  for (const char* figure : {"/cycles", "/decisions_per_s", "/wall_s", "/latency_us/min",
                             "/latency_us/p50", "/latency_us/p99", "/latency_us/max"}) {
    EXPECT_GT(result.at(Json::json_pointer(figure)).get<double>(), 0) << figure;
  }
}

TEST_F(CommandLine, SaysHowMuchItSkippedAndRecordsTheSameWithoutSkipping) {
  create("run.toml", "load = [{replica = 0, count = 1, at = 20000}]\nexpect.decisions = 0");
  const Outcome skipping = run("ubft-sim run run.toml --json a.json --log a.jsonl --out a");
  const Outcome plain = run("ubft-sim run run.toml --json b.json --log b.jsonl --out b --no-skip");
  const std::uint64_t skipped = Json::parse(contents("a.json"))["skipped_cycles"];
  EXPECT_GT(skipped, 0);
  EXPECT_NE(skipping.out.find(fmt::format("\nskipped     {} idle", skipped)), std::string::npos);
  EXPECT_EQ(Json::parse(contents("b.json"))["skipped_cycles"], 0);
  EXPECT_EQ(plain.out.find("skipped"), std::string::npos);
  EXPECT_EQ(contents("a.jsonl"), contents("b.jsonl"));
  EXPECT_EQ(contents("a/resolved.toml"), contents("b/resolved.toml"));

  run("ubft-sim regress run.toml --json c.json; ubft-sim regress run.toml --json d.json --no-skip");
  EXPECT_EQ(Json::parse(contents("c.json"))["runs"][0]["skipped_cycles"], skipped);
  EXPECT_EQ(Json::parse(contents("d.json"))["runs"][0]["skipped_cycles"], 0);
}

TEST_F(CommandLine, SaysWhyEachCoreIsAwakeOnlyIfAsked) {
  EXPECT_NE(run("ubft-sim run --why-awake").out.find("\nReplica 2 "), std::string::npos);
  EXPECT_EQ(run("ubft-sim run").out.find("\nReplica 2 "), std::string::npos);
}

TEST_F(CommandLine, AFailedCheckGivesExitCodeOneAndItsReports) {
  create("run.toml", R"(
      max_time = 100
      load = [{replica = 0, count = 1}]
      waive = [{check = "axi.wstrb", reason = "a \"quote\" and \u001b[31m"}])");
  const Outcome outcome = run("ubft-sim run run.toml --json result.json");
  EXPECT_EQ(outcome.code, 1);
  EXPECT_NE(outcome.out.find("progress.max_time at cycle 100: "), std::string::npos);
  EXPECT_NE(outcome.out.find("axi.wstrb"), std::string::npos);
  EXPECT_EQ(outcome.out.find('\x1b'), std::string::npos);

  const Json result = Json::parse(contents("result.json"));
  EXPECT_EQ(result["result"], "fail");
  EXPECT_EQ(result["failures"][0]["check"], "progress.max_time");
  EXPECT_EQ(result["failures"][0]["cycle"], 100);
  EXPECT_EQ(result["waivers"][0]["reason"], "a \"quote\" and \x1b[31m");
}

TEST_F(CommandLine, SystemCWritesWavesToo) {
  // Newer Verilators open a replica's scope twice: for its core, and for its ports.
  const Outcome outcome =
      run("ubft-sim run --engine systemc --waves run.vcd && "
          "grep 'module replica[012] ' run.vcd | sort -u | wc -l");
  EXPECT_TRUE(outcome.out.ends_with("PASS\n3\n")) << outcome.out << outcome.err;
}

TEST_F(CommandLine, BadInputLeavesEarlierResultsAlone) {
  create("result.json", "good");
  create("run.jsonl", "good");
  EXPECT_EQ(run("ubft-sim run --json result.json --log run.jsonl --waves bad.wave").code, 2);
  EXPECT_EQ(run("cat *").out, "goodgood");
}

}  // namespace
}  // namespace ubft
