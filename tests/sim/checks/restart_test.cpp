// Whole runs with a crash. The narrow kernel's leader answers before any follower has the value,
// its followers take no proposals, and none of them knows of restarts.
#include <gmock/gmock.h>

#include "models/faults/plan.hpp"
#include "sim/kernel/intercepted_design.hpp"
#include "tests/sim/faults/quick.hpp"
#include "tests/support/failures.hpp"
#include "tests/support/shell.hpp"

namespace ubft {
namespace {

using testing::HasSubstr;

class Crashes : public Shell {
 protected:
  Outcome run_narrow(const std::string& text) {
    create("run.toml", "progress_timeout = '50us'\n" + text);
    return run("narrow-sim run run.toml --log run.jsonl");
  }
};

constexpr const char* kAnsweredThenLost = R"(
    load = [{replica = 0, count = 20}]
    fault = [{kind = "loss", probability = 1.0, from = 0, until = "2us"},
             {kind = "crash", replica = 0, at = "1us"}]
    )";

TEST_F(Crashes, AnAnswerThatIsLostFailsAndItsLogReplays) {
  const Outcome outcome = run_narrow(kAnsweredThenLost);
  EXPECT_EQ(outcome.code, 1);
  EXPECT_THAT(outcome.out, testing::ContainsRegex(
                               "consensus.durable at cycle [0-9]+, replica 0, output: k=0 has "
                               "m=[0-9]+ here, but the correct replicas stopped after 0"));
  EXPECT_THAT(outcome.out, testing::Not(HasSubstr("progress.timeout at")));
  EXPECT_THAT(run("narrow-sim replay run.jsonl").out, HasSubstr("consensus.durable"));
}

TEST_F(Crashes, ARunThatNeedNotMakeProgressLosesNoAnswer) {
  for (const char* check : {"consensus.durable", "progress.timeout"}) {
    const std::string waiver = fmt::format("waive = [{{check = '{}', reason = 'a toy'}}]", check);
    EXPECT_EQ(run_narrow(kAnsweredThenLost + waiver).code, 0);
  }
}

TEST_F(Crashes, TheRunWaitsForAnAnswerThatIsOnlyLate) {
  const Outcome outcome = run_narrow(R"(
      quiet_period = "2us"
      load = [{replica = 0, values = [7, 8]}]
      stall = [{port = "remoteUpdate", probability = 1, until = "30us"}]
      fault = [{kind = "crash", replica = 0, at = "1.9us"}]
      expect.order = [7, 8])");
  EXPECT_EQ(outcome.code, 0) << outcome.out;
}

TEST_F(Crashes, ARestartedCoreGoesOnWithTheLoadAndTheRunWaitsForIt) {
  const Outcome outcome = run_narrow(R"(
      load = [{replica = 0, values = [7, 8, 9]}]
      propose = [{replica = 0, values = [10], at = "90us"}]
      stall = [{port = "input", probability = 1, until = "2us"}]
      fault = [{kind = "crash", replica = 0, at = "1us", until = "40us"}]
      expect.order = [7, 8, 9, 10])");
  EXPECT_EQ(outcome.code, 0) << outcome.out;
  EXPECT_EQ(run("narrow-sim replay run.jsonl").code, 0);
}

TEST_F(Crashes, ASecondCrashStopsTheRestartedCore) {
  const std::string twice = R"(
      load = [{replica = 0, values = [7, 8, 9], at = "4us"}]
      [[fault]]
      kind = "crash"
      replica = 0
      at = "1us"
      until = "2us"
      [[fault]]
      kind = "crash"
      replica = 0
      at = "3us"
      )";
  const Outcome for_good = run_narrow("expect.decisions = 0" + twice);
  EXPECT_EQ(for_good.code, 0) << for_good.out;
  const Outcome for_a_while = run_narrow("expect.order = [7, 8, 9]" + twice + "until = '40us'");
  EXPECT_EQ(for_a_while.code, 0) << for_a_while.out;
}

TEST_F(Crashes, TheRunDoesNotWaitForACoreThatCrashesAsItRestarts) {
  const Outcome outcome = run_narrow(R"(
      max_time = "1ms"
      load = [{replica = 0, values = [7], at = "4us"}]
      fault = [{kind = "crash", replica = 0, at = "1us", until = "2us"},
               {kind = "crash", replica = 0, at = "2us"}])");
  EXPECT_EQ(outcome.code, 0) << outcome.out;
}

TEST_F(Crashes, ARestartedCoreThatForgetsWhatWasDecidedFails) {
  EXPECT_THAT(
      run_narrow(R"(
      load = [{replica = 0, values = [7]}, {replica = 0, values = [8], at = "9us"}]
      fault = [{kind = "crash", replica = 0, at = "5us", until = "8us"}])")
          .out,
      HasSubstr("k=0 has m=8 here after the restart, but the correct replicas decided m=7"));
}

TEST_F(Crashes, AnOldDecisionDoesNotAnswerANewProposalOfItsValue) {
  EXPECT_THAT(run_narrow(R"(
      load = [{replica = 0, values = [7]}, {replica = 0, values = [7], at = "9us"}]
      fault = [{kind = "crash", replica = 0, at = "5us", until = "8us"}])")
                  .out,
              HasSubstr("given out 1 (since its restart, with 1 proposals waiting), 1, 1"));
}

TEST_F(Crashes, ARestartedCoreMustTakeWhatItIsOffered) {
  EXPECT_THAT(run_narrow(R"(
      load = [{replica = 1, count = 1}]
      fault = [{kind = "crash", replica = 1, at = "1us", until = "2us"}])")
                  .out,
              HasSubstr("given out 0, 0 (since its restart, with 1 proposals waiting), 0"));
}

TEST_F(Crashes, ARestartedCoreHasTheWholeTimeoutForItsStartUpSteps) {
  create("late.toml", R"(
      progress_timeout = "20us"
      run_for = "200us"
      fault = [{kind = "crash", replica = 2, at = "1us", until = "100us"}])");
  const Outcome outcome = run("example run late.toml");
  EXPECT_EQ(outcome.code, 0) << outcome.out;
}

TEST_F(Crashes, AReplicaWithATwinIsHeldToNothing) {
  const Outcome outcome = run_narrow(R"(
      load = [{replica = 0, count = 20}]
      fault = [{kind = "loss", probability = 1.0, from = 0, until = "2us"},
               {kind = "crash", replica = 0, at = "1us"},
               {kind = "twin", replica = 0, copy_reaches = [1], at = "1s"}])");
  EXPECT_EQ(outcome.code, 0) << outcome.out;
}

TEST(Restarts, ACoreMayBeATwinUnlessItsCrashesComeInTurn) {
  const auto lies = [](std::string_view other) {
    const Scenario scenario = Scenario::parse(fmt::format(
        "fault = [{{kind = 'crash', replica = 1, at = 100, until = 200}}, {{replica = 1, {}}}]",
        other));
    return Faulty::under(scenario.cluster.node_faults).liars != 0;
  };
  EXPECT_FALSE(lies("kind = 'crash', at = 200, until = 300"));
  EXPECT_FALSE(lies("kind = 'crash', until = 50"));
  EXPECT_FALSE(lies("kind = 'pause', until = 150"));
  EXPECT_TRUE(lies("kind = 'crash', at = 150, until = 300"));
  EXPECT_TRUE(lies("kind = 'crash', at = 300, on = {k = 1}"));
  EXPECT_TRUE(lies("kind = 'mute'"));
}

TEST(Restarts, AreListedByTimeWhateverTheirOrderInTheFile) {
  const Scenario scenario = Scenario::parse(R"(
      fault = [{kind = "crash", replica = 1, at = "3us", until = "4us"},
               {kind = "crash", replica = 1, at = "1us", until = "2us"}])");
  const FaultPlan plan(scenario.cluster.node_faults, {}, 3, 6);
  EXPECT_EQ(plan.restarts.at(0).node, 7);
  EXPECT_EQ(plan.restarts.at(1).node, 6);
}

/// Runs our core, with `tamper` in place of each evaluation of a copy of replica 2.
Result run_with_copy(const std::string& text, const std::function<void(Core&, CorePins&)>& tamper) {
  const Core* original = nullptr;
  const InterceptedDesign design(linked_design(), [&](int replica, Core& core, CorePins& pins) {
    if (replica == 2 && original == nullptr) original = &core;
    const bool is_in_reset = *pins.resets[0].pin == 0;
    replica != 2 || &core == original || is_in_reset ? core.eval() : tamper(core, pins);
  });
  return run(quick(text), {}, design);
}

const std::string kRestart = "[[fault]]\nkind = 'crash'\nreplica = 2\nat = '1us'\nuntil = '2us'\n";
const std::string kLoadAndRestart = "load = [{replica = 0, count = 2}]\n" + kRestart;

TEST(Restarts, ACoreMustKeepItsAssertionsAndBusRulesUnlessItIsALiar) {
  const auto expect_judged = [](std::string_view check, void (*tamper)(CorePins&)) {
    const auto fired_with = [&](const std::string& more) {
      const std::string text = "stall = [{probability = 0.5}]\n" + kLoadAndRestart + more;
      return fired(run_with_copy(text, [&](Core& core, CorePins& pins) {
                     core.eval();
                     if (*pins.clk == 0) tamper(pins);
                   }).failures);
    };
    EXPECT_THAT(fired_with(""), testing::Contains(check));
    EXPECT_EQ(fired_with("[[fault]]\nkind = 'mute'\nreplica = 2"), Names{}) << check;
  };
  expect_judged("rtl.assertion", [](CorePins& pins) { *pins[Port::kMemory].master.r.valid = 1; });
  expect_judged("axi.address_in_range",
                [](CorePins& pins) { pins[Port::kMemory].master.ar.address.set(0x40); });
  expect_judged("axis.tdata_stable", [](CorePins& pins) {
    pins[Port::kTxData].stream.data[9] = *pins[Port::kTxData].stream.ready;
  });
}

TEST(Restarts, ADecisionPastTheLastOneIsLost) {
  int cycles = 0;
  const Result result =
      run_with_copy("progress_timeout = '300us'\n" + kRestart, [&](Core& core, CorePins& pins) {
        core.eval();
        const auto& port = pins[Port::kRemoteUpdate].stream;
        if (*pins.clk != 0 || ++cycles != 10) return;
        std::ranges::fill(port.data, 0);
        *port.valid = 1;
      });
  ASSERT_EQ(fired(result.failures), Names{"consensus.durable"});
  EXPECT_THAT(result.failures[0].message, HasSubstr("stopped after 0 decisions"));
}

/// Replica 2 restarts once replica 0 has had `earlier` proposals decided, and then says that it is
/// left behind. Its core never sees its one proposal.
Result left_behind(int earlier, bool takes_the_proposal) {
  int edges = 0;
  const std::string text = fmt::format(R"(
      core = {{window = 64, tail = 16}}
      load = [{{replica = 0, count = {}, in_flight = 16}}, {{replica = 2, count = 1, at = "101us"}}]
      fault = [{{kind = "crash", replica = 2, at = "100us", until = "101us"}}])",
                                       earlier);
  return run_with_copy(text, [&](Core& core, CorePins& pins) {
    const auto& input = pins[Port::kInput].stream;
    const Wire valid = std::exchange(*input.valid, 0);
    core.eval();
    *input.valid = valid;
    *input.ready = takes_the_proposal ? 1 : 0;
    pins.status.left_behind.set(++edges > 500 ? 1 : 0);
  });
}

TEST(Restarts, ACoreThatIsLeftBehindMayRefuseProposalsButNotLoseThem) {
  const Result refused = left_behind(130, false);
  EXPECT_EQ(fired(refused.failures), Names{});
  EXPECT_THAT(refused.warnings, testing::ElementsAre("replica 2 was left behind after its restart, "
                                                     "and never took 1 of its proposals"));
  EXPECT_EQ(fired(left_behind(130, true).failures), Names{"progress.left_behind"});
}

TEST(Restarts, ACoreIsNotLeftBehindWhileItsPeersRetainEverything) {
  const Result result = left_behind(100, false);
  ASSERT_EQ(fired(result.failures), Names{"progress.left_behind"});
  EXPECT_THAT(result.failures[0].message, HasSubstr("still retain all 100 decisions"));
}

TEST(Restarts, OneThatTheRunDoesNotSeeThroughGivesAWarning) {
  const auto warnings_of = [](std::string_view until, std::string_view run_for) {
    return run_to_pass(quick(fmt::format(R"(
        run_for = '{}'
        load = [{{replica = 0, count = 2}}]
        fault = [{{kind = 'crash', replica = 2, at = '20us', until = '{}'}}])",
                                         run_for, until)))
        .warnings;
  };
  EXPECT_THAT(warnings_of("30us", "30us"),
              testing::ElementsAre(HasSubstr("never led to a restart")));
  EXPECT_THAT(warnings_of("29us", "30us"), testing::ElementsAre(HasSubstr("gave out 0 of 2")));
  EXPECT_THAT(warnings_of("29us", "300us"), testing::IsEmpty());
}

}  // namespace
}  // namespace ubft
