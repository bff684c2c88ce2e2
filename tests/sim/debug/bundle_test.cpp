// What a failure says, and what it leaves behind.
#include <gmock/gmock.h>

#include "models/io/json.hpp"
#include "sim/cluster/cluster.hpp"
#include "sim/scenario/run.hpp"
#include "sim/ubft/line.hpp"
#include "tests/support/golden.hpp"
#include "tests/support/shell.hpp"

namespace ubft {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr std::string_view kTwoRounds = R"(
    progress_timeout = "100us"
    load = [{replica = 1, values = [42, 43], group = 9}]
    stall = [{port = "m_axi", probability = 0.2}])";

class Bundle : public Shell {
 protected:
  /// From the failures to the lines that name this machine's folders.
  std::string report_of(const std::string& simulator, std::string_view scenario = kTwoRounds) {
    create("run.toml", scenario);
    const Outcome outcome = run(simulator + " run run.toml --out bundle");
    EXPECT_EQ(outcome.code, 1) << outcome.err;
    const std::size_t start = outcome.out.find("\n\n", outcome.out.find("\ndigest")) + 2;
    return outcome.out.substr(start, outcome.out.find("  reproduce: ") - start);
  }

  template <typename Action>
  static std::string failure_of(Action action) {
    try {
      action();
    } catch (const CheckFailed& failure) {
      return failure.what();
    }
    return "(passed)";
  }
};

struct Bug {
  std::string name;
  std::string clue;
};

struct PlantedBug : Bundle, testing::WithParamInterface<Bug> {};

TEST_P(PlantedBug, GivesAMessageThatLeadsToIt) {
  const std::string report = report_of("mutant-" + GetParam().name);
  EXPECT_THAT(report, HasSubstr(GetParam().clue));
  EXPECT_THAT(report, HasSubstr("The replay was identical."));
  expect_golden("bugs/" + GetParam().name + ".txt", report);
}
INSTANTIATE_TEST_SUITE_P(InTheRtl, PlantedBug,
                         testing::Values(Bug{"swapped_field", "Look in ubft_batcher"},
                                         Bug{"dropped_valid", "Look in ubft_poller"},
                                         Bug{"wrong_len", "Look in ubft_line_writer"},
                                         Bug{"lost_vote", "Look in ubft_promises"},
                                         Bug{"wrong_k", "Look in ubft_executor"},
                                         Bug{"hung_example",
                                             "NEVER READ: write of 8 bytes to 0x100000110"}),
                         [](const auto& test) { return test.param.name; });

TEST_F(Bundle, AHangOfTheSlowPathNamesTheStepThatLacksAQuorum) {
  std::string reports;
  for (const char* faults :
       {"{kind = 'crash', replica = 2}, {kind = 'crash', memory_node = 0}, {kind = 'crash', "
        "memory_node = 1}",
        "{kind = 'drop', replica = 2, message = 'MODEL'}, {kind = 'drop', replica = 2, message = "
        "'LOCKED'}, {kind = 'mute', replica = 1, until = '1s'}",
        "{kind = 'crash', replica = 0}, {kind = 'pause', replica = 2, until = '1s'}"}) {
    const std::string report = report_of("ubft-sim", fmt::format(R"(
        profile = "generic-100g"
        more_than_f = true
        progress_timeout = "60us"
        signer = {{sign = 50, verify = 50}}
        core = {{slow_path_timeout = 0, view_timeout = "40us"}}
        load = [{{replica = 1, count = 1}}, {{replica = 0, count = 1}}]
        fault = [{}])",
                                                                 faults));
    reports += fmt::format("# {}\n{}\n", faults, report);
  }
  expect_golden("slow_hangs.txt", reports);
}

TEST_F(Bundle, AHangThatTheScenarioCausesIsExplainedAndBlamesNoModule) {
  std::string reports;
  for (const char* cause :
       {"stall = [{replica = 2, port = 'remoteUpdate', probability = 1}]",
        "stall = [{replica = 2, port = 'm_axis_tx_data', probability = 1}]",
        "stall = [{replica = 0, port = 'm_axi', probability = 1, at = 100}]",
        "fault = [{kind = 'partition', isolate = [2], at = '5us'}]",
        "roce.timeout = '5us'\nfault = [{kind = 'loss', probability = 1, from = 0}]"}) {
    reports += fmt::format(
        "# {}\n{}\n", cause,
        report_of(
            "ubft-sim",
            fmt::format("progress_timeout = '60us'\nload = [{{replica = 1, values = [7]}}]\n{}",
                        cause)));
  }
  EXPECT_THAT(reports, Not(HasSubstr("Look in")));
  expect_golden("hangs.txt", reports);
}

TEST_F(Bundle, AHangsWavesShowWhereProgressStopped) {
  create("run.toml", R"(
      progress_timeout = 60000
      load = [{replica = 0, count = 9}]
      stall = [{replica = 1, port = "m_axis_tx_meta", probability = 1, at = 9000}])");
  EXPECT_EQ(run("ubft-sim run run.toml").code, 1);
  const std::string times =
      run("fst2vcd waves/run-seed1/failure.fst | sed -n 's/^#//p' | sed -n '1p;$p'").out;
  const Cycle first = std::stoull(times) / 4000;
  const Cycle last = std::stoull(times.substr(times.find('\n'))) / 4000;
  EXPECT_LT(first, 9000);
  EXPECT_GT(last, 9000);
  EXPECT_EQ(last - first, 6000);
  const std::string view = contents("waves/run-seed1/failure.gtkw");
  EXPECT_EQ(view.find("-replica"), view.find("-replica 1: m_axis_tx_meta"));
}

TEST_F(Bundle, ItsScenarioGivesTheSameRunAndNeedsNoOtherFile) {
  create("odd.toml", "clock_mhz = 322.265625\nmtu = 512\nwhy.zero_length = \"a \\\"quote\\\"\\n\"");
  create("a b'$(touch x).toml", R"(
      profile = "odd.toml"
      first_k = 4294967290
      load = [{replica = 0, count = 20, in_flight = 3, at = "1us"}, {replica = 2, values = [1, 2]}]
      propose = [{replica = 1, values = [5, 6], group = 3, at = 900}]
      stall = [{pattern = "0010", until = 4000}, {replica = 1, port = "output", wait_for_valid = true}]
      fault = [{kind = "loss", probability = 0.01, to = 1}, {kind = "delay", jitter = "333ps"},
               {kind = "partition", isolate = [2], at = "2us", until = "3us"}]
      waive = [{check = "axi.wstrb", reason = "none\u001b"}]
      expect = {decisions = 23, max_latency_p99 = "1ms", min_decisions_per_s = 1.5})");
  const Outcome first =
      run("ubft-sim run a*.toml --seed 7 --power-up one --json first.json --out \"it's\"");
  EXPECT_EQ(first.code, 1);
  EXPECT_THAT(first.out, HasSubstr(R"( run 'it'\''s/resolved.toml')"));
  EXPECT_THAT(contents("it's/resolved.toml"), HasSubstr(R"(power_up = "one")"));
  EXPECT_THAT(contents("it's/reproduce.sh"), HasSubstr("/dev run "));
  EXPECT_EQ(run("rm odd.toml; ubft-sim run \"it's/resolved.toml\" --json second.json").code, 1);

  const Json before = Json::parse(contents("first.json"));
  const Json after = Json::parse(contents("second.json"));
  EXPECT_EQ(before["bundle"], "it's");
  EXPECT_EQ(before["failures"][0]["check"], "expect.decisions");
  for (const char* key : {"digest", "cycles", "seed", "failures", "waivers"})
    EXPECT_EQ(before[key], after[key]) << key;
  EXPECT_EQ(run("ls").out, "a b'$(touch x).toml\nfirst.json\nit's\nsecond.json\n");
}

TEST_F(Bundle, ItsScriptFailsAgainFromAnyFolder) {
  report_of("mutant-wrong_k");
  const Outcome again = run("mkdir elsewhere; cd elsewhere; sh ../bundle/reproduce.sh");
  EXPECT_EQ(again.code, 1);
  EXPECT_THAT(again.out, HasSubstr("decision.k_rises at cycle"));
  EXPECT_THAT(contents("bundle/transactions.txt"), HasSubstr("m=43 k=0\n"));
  EXPECT_THAT(contents("bundle/transactions.txt"), HasSubstr("\n^^^ decision.k_rises"));
}

TEST_F(Bundle, ARunUnderSystemCLeavesOneToo) {
  create("run.toml", "load = [{replica = 0, count = 1}]\nexpect.order = [0]");
  EXPECT_THAT(run("ubft-sim run run.toml --engine systemc").out,
              HasSubstr("The replay was identical."));
}

TEST_F(Bundle, APassLeavesNoneAndAnUnwritableFolderStillReportsTheFailure) {
  EXPECT_EQ(run("ubft-sim run --out bundle >/dev/null; ls").out, "");
  const Outcome outcome = run("touch file; mutant-wrong_len run --out file/bundle");
  EXPECT_EQ(outcome.code, 1);
  EXPECT_THAT(outcome.out, HasSubstr("There is no bundle: file/bundle: cannot write"));
}

TEST_F(Bundle, AFailedClusterTestLeavesOneThatRunsAsAScenario) {
  Cluster cluster({.stalls = {{2, Port::kTxMeta, {.probability = 1, .at = 5000}}},
                   .progress_timeout = 9000,
                   .bundle = folder / "bundle"});
  cluster.replica(0).propose(1);
  cluster.run_until_decided(1);
  cluster.run_for(4000);
  cluster.replica(1).propose(2, 3);
  cluster.replica(2).kvstore().add({.count = 2});
  const std::string report = failure_of([&] { cluster.run_until_decided(2); });
  EXPECT_THAT(report, HasSubstr("m_axis_tx_meta has been stalled since"));
  EXPECT_THAT(report, HasSubstr("The replay was identical."));
  EXPECT_THAT(run("ubft-sim run bundle/resolved.toml").out, HasSubstr(cluster.digest()));
}

TEST_F(Bundle, AReplayThatDiffersSaysSo) {
  Cluster cluster({.stalls = {{2, Port::kTxMeta, {.probability = 1}}},
                   .progress_timeout = 4000,
                   .bundle = folder});
  // A line that replica 1 accepts, so that it goes on to poll the next address.
  Payload request;
  line::kKind.set(request.bytes, static_cast<std::uint64_t>(line::Kind::kRequest));
  line::kSize.set(request.bytes, 1);
  line::kChecksum.set(request.bytes, line::checksum_of(request.bytes));
  cluster.replica(1).memory().write(0x1010'0000, request.bytes);
  cluster.replica(0).propose(1);
  EXPECT_THAT(failure_of([&] { cluster.run_until_decided(1); }), HasSubstr("THE REPLAY DIFFERED"));
}

TEST_F(Bundle, AScenarioThatMustPassThrowsItsReport) {
  Scenario scenario = Scenario::parse("load = [{replica = 0, values = [4]}]");
  scenario.cluster.bundle = folder;
  EXPECT_EQ(run_to_pass(scenario).decisions, 1);
  scenario.expect.order = {5};
  EXPECT_THAT(failure_of([&] { run_to_pass(scenario); }), HasSubstr("> m      5         4"));
  EXPECT_TRUE(std::filesystem::exists(folder / "failure.fst"));
}

}  // namespace
}  // namespace ubft
