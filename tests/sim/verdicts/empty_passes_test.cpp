// A pass must have checked something.
#include "sim/fuzz/shrinker.hpp"
#include "tests/sim/faults/quick.hpp"
#include "tests/support/failures.hpp"
#include "tests/support/shell.hpp"

namespace ubft {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string kLoad = "load = [{replica = 1, count = 3, in_flight = 3}]\n";

std::vector<std::string> warnings_of(const std::string& text) {
  Scenario scenario = quick(text);
  scenario.expect.min_lies.reset();  // or a lie that never arrives would fail, and not warn
  return run_to_pass(scenario).warnings;
}

TEST(Expectations, WithNothingToMeasureFail) {
  for (const std::string bound :
       {"max_latency_p99 = '1s'", "min_decisions_per_s = 0", "max_slow_decisions = 9"}) {
    EXPECT_EQ(fired(run(quick("expect." + bound)).failures),
              Names{"expect." + bound.substr(0, bound.find(' '))});
  }
}

TEST(Warnings, NameEachFaultStallAndLoadThatNeverTookEffect) {
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"fault = [{kind = 'crash', replica = 0, at = '1ms'}]", "it starts at 1000 us"},
           {"fault = [{kind = 'twin', replica = 0, copy_reaches = [1], at = '1ms'}]", "`twin`"},
           {"fault = [{kind = 'loss', probability = 1e-9}]", "it hit no packet"},
           {"fault = [{kind = 'crash', memory_node = 1}]", "`crash` fault of memory node 1"},
           {"fault = [{kind = 'mute', replica = 2, until = 9}]", "it hit no message"},
           {"fault = [{kind = 'drop', replica = 2, message = 'NEW_VIEW'}]", "`drop` fault"},
           {"stall = [{port = 'signer_request', probability = 1}]", "it held up no word"}}) {
    EXPECT_THAT(warnings_of(kLoad + text), ElementsAre(HasSubstr(cause))) << text;
  }
  EXPECT_THAT(warnings_of("run_for = '1us'\nload = [{replica = 0, count = 1, at = '2us'}]"),
              ElementsAre(HasSubstr("a load of replica 0"), HasSubstr("no decision")));
}

TEST(Warnings, SayNothingOfThoseThatDid) {
  for (const char* text :
       {"fault = [{kind = 'crash', replica = 2, at = '1us'}]",
        "fault = [{kind = 'twin', replica = 2, copy_reaches = [1]}]",
        "fault = [{kind = 'delay', jitter = '10ns'}]",
        "fault = [{kind = 'late', replica = 0, delay = '10ns'}]",
        "fault = [{kind = 'mute', replica = 2}]", "fault = [{kind = 'drop', replica = 2}]",
        "fault = [{kind = 'censor', replica = 2, origins = [1]}]",
        "stall = [{port = 'm_axis_tx_meta', pattern = '10'}]",
        "stall = [{port = 'output', wait_for_valid = true}]",
        "stall = [{port = 'input', pattern = '1110'}]"})
    EXPECT_THAT(warnings_of(kLoad + text), IsEmpty()) << text;
}

TEST(Shrinker, LeavesTheLoadThatAnExpectationCounts) {
  const std::optional<Shrunk> shrunk =
      shrink(quick(kLoad + "stall = [{probability = 0.1}]\nexpect.decisions = 4"));
  ASSERT_TRUE(shrunk);
  EXPECT_EQ(size_in_words(shrunk->scenario), "0 faults, 0 stalls and 3 proposals");
}

TEST(Shrinker, LeavesSomethingForALatencyToMeasure) {
  const std::optional<Shrunk> shrunk = shrink(quick(kLoad + "expect.max_latency_p99 = '1us'"));
  ASSERT_TRUE(shrunk);
  EXPECT_EQ(size_in_words(shrunk->scenario), "0 faults, 0 stalls and 1 proposal");
}

using EmptyPass = Shell;

TEST_F(EmptyPass, AWarningIsInEveryReport) {
  create("late.toml", kLoad + "fault = [{kind = 'crash', replica = 0, at = '1ms'}]");
  constexpr std::string_view kWarning = "the `crash` fault of replica 0 never took effect";
  for (const char* command :
       {"ubft-sim run late.toml --json run.json", "ubft-sim regress late.toml --json all.json",
        "ubft-sim merge all.json --junit all.xml --html all.html"}) {
    const Outcome outcome = run(command);
    EXPECT_EQ(outcome.code, 0);
    EXPECT_THAT(outcome.out, HasSubstr(kWarning)) << command;
  }
  for (const char* file : {"run.json", "all.json", "all.xml", "all.html"})
    EXPECT_THAT(contents(file), HasSubstr(kWarning)) << file;
}

TEST_F(EmptyPass, NoTransactionsAreNoSuccess) {
  create("s.toml", kLoad);
  ASSERT_EQ(run("ubft-sim run s.toml --log a.jsonl").code, 0);
  for (const std::string command : {"ubft-sim diff a.jsonl a.jsonl", "ubft-sim replay a.jsonl"}) {
    EXPECT_EQ(run(command).code, 0);
    for (const char* filter : {" --from 1s", " --port m_axi", " --port input,m_axi"})
      EXPECT_EQ(run(command + filter).code, 2) << command << filter;
  }
}

TEST_F(EmptyPass, ABundleHidesNoScenarioOfTheUsers) {
  ASSERT_EQ(run("mkdir -p suite/net suite/notes; touch suite/notes/failure.txt").code, 0);
  create("suite/net/bad.toml", kLoad + "expect.decisions = 4");
  create("suite/notes/resolved.toml", kLoad);
  ASSERT_EQ(run("ubft-sim run suite/net/bad.toml --out suite/net").code, 1);
  const Outcome outcome = run("ubft-sim regress suite --junit all.xml");
  EXPECT_THAT(outcome.out, HasSubstr("1 passed, 1 failed"));
  EXPECT_THAT(contents("all.xml"),
              testing::ContainsRegex(">expect.decisions[^<]*not 4\nreproduce"));
}

TEST_F(EmptyPass, AColumnWithAMicroSignIsCompared) {
  for (const char* unit : {"\u00b5s", "\u03bcs"}) {
    create("board.csv", fmt::format("bytes,throughput_mib_s,Latency ({})\n64,,99999\n", unit));
    EXPECT_EQ(run("ubft-sim sweep rdma --max-size 64 --against board.csv").code, 1);
  }
}

}  // namespace
}  // namespace ubft
