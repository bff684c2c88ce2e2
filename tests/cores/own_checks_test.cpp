// The checkers of own_checks.cpp, in a simulator and in a test that links its core.
#include <gmock/gmock.h>

#include "sim/cluster/cluster.hpp"
#include "sim/scenario/run.hpp"
#include "tests/support/failures.hpp"
#include "tests/support/shell.hpp"

namespace ubft {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

using OwnChecks = Shell;

constexpr std::string_view kLargeValue = "load = [{ replica = 1, values = [5, 1234] }]\n";

TEST_F(OwnChecks, AreListed) {
  EXPECT_THAT(run(PINNED_SIM " checks").out,
              HasSubstr("\nown.small_values             every decided value is under 1,000\n"));
}

TEST_F(OwnChecks, FailARunWhoseBundleReproducesIt) {
  create("run.toml", kLargeValue);
  const Outcome first = run(PINNED_SIM " run run.toml --out bundle");
  EXPECT_EQ(first.code, 1);
  EXPECT_THAT(first.out, HasSubstr("The replay was identical."));
  const std::string report = contents("bundle/failure.txt");
  const std::string failure = report.substr(0, report.find('\n'));
  EXPECT_THAT(failure, testing::MatchesRegex(
                           "own.small_values at cycle [0-9]+, replica 1, output: it decided 1234"));
  EXPECT_THAT(run("bundle/reproduce.sh").out, HasSubstr(failure));
}

TEST_F(OwnChecks, AreWaivedByName) {
  const auto waiving = [&](std::string_view check) {
    create("run.toml",
           fmt::format("{}waive = [{{ check = '{}', reason = 'why' }}]", kLargeValue, check));
    return run(PINNED_SIM " run run.toml");
  };
  const Outcome waived = waiving("own.small_values");
  EXPECT_EQ(waived.code, 0);
  EXPECT_THAT(waived.out, HasSubstr("own.small_values, broken 1 times"));
  EXPECT_THAT(waiving("own.small_value").err,
              HasSubstr("run.toml:2: unknown check \"own.small_value\"; did you mean"));
}

TEST_F(OwnChecks, FailATestOnTheClusterWithAnIdenticalReplay) {
  Cluster cluster({.bundle = folder / "bundle"});
  cluster.replica(0).propose(1000);
  EXPECT_THAT([&] { cluster.run_until_decided(1); },
              ThrowsMessage<CheckFailed>(testing::AllOf(HasSubstr("own.small_values at cycle"),
                                                        HasSubstr("The replay was identical."))));
}

TEST_F(OwnChecks, StartAfreshInEachRunAndJudgeAtItsEnd) {
  const auto fired_by = [](std::string_view values) {
    return fired(
        ubft::run(Scenario::parse(fmt::format("load = [{{ replica = 0, values = [{}] }}]", values)))
            .failures);
  };
  EXPECT_EQ(fired_by("1"), Names{});
  EXPECT_EQ(fired_by("1, 2, 3, 4, 5, 6"), Names{});
  EXPECT_EQ(fired_by("1, 2, 3, 4, 5, 6, 7"), Names{"own.not_seven"});
}

TEST_F(OwnChecks, FailATestAtItsEndWithAnIdenticalReplay) {
  Cluster cluster({.bundle = folder / "bundle"});
  cluster.add({.replica = 0, .values = {1, 2, 3, 4, 5, 6, 7}});
  cluster.run_until_decided(7);
  EXPECT_THAT([&] { cluster.finish_to_pass(); },
              ThrowsMessage<CheckFailed>(testing::AllOf(HasSubstr("own.not_seven at cycle"),
                                                        HasSubstr("The replay was identical."))));
}

TEST_F(OwnChecks, NeedNamesOfTheirOwn) {
  for (const char* name : {"axis.tvalid_stable", "mine.check", "own.", "own.<b>"})
    EXPECT_TRUE(refuses([&] { return OwnCheck(name, "x"); }, "cannot be named"));
  EXPECT_TRUE(refuses([] { return OwnCheck("own.small_values", "x"); }, "two different checks"));
}

}  // namespace
}  // namespace ubft
