// Tests that crash, pause, cut off and heal nodes in mid-run, and look inside a core.
#include <gmock/gmock.h>

#include "sim/cluster/cluster.hpp"
#include "sim/scenario/run.hpp"
#include "tests/support/user_input.hpp"

namespace ubft {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Steering : public InFolder {
 protected:
  [[nodiscard]] ClusterOptions quick() const {
    return {.profile = Profile::load("generic-100g"),
            .bundle = folder / "bundle",
            .signer = {.sign = 200 * kNanosecond, .verify = 400 * kNanosecond}};
  }

  static std::string failure_of(const std::function<void()>& action) {
    try {
      action();
    } catch (const CheckFailed& failure) {
      return failure.what();
    }
    return "(passed)";
  }

  static std::vector<std::string> faults_in(const std::vector<RunEvent>& events) {
    std::vector<std::string> texts;
    for (const RunEvent& event : events) {
      if (event.kind <= RunEvent::Kind::kFaultHeals) texts.push_back(event.text);
    }
    return texts;
  }
};

TEST_F(Steering, ACrashedLeaderIsReplacedWithinTheDefaultTimeout) {
  Cluster cluster({});
  cluster.replica(1).propose(1);
  cluster.run_until_decided(1);
  cluster.crash(0);
  EXPECT_FALSE(cluster.is_correct(0));
  cluster.replica(1).propose(2);
  cluster.run_until_decided(2);
  EXPECT_EQ(cluster.view(), 1);
  EXPECT_EQ(cluster.replica(0).remote_updates().size(), 1);
  EXPECT_EQ(cluster.replica(2).remote_updates().size(), 2);
}

TEST_F(Steering, AReplicaThatIsAwayOwesNothingUntilItIsHealed) {
  for (const auto take_out : {&Cluster::pause, &Cluster::cut_off}) {
    Cluster cluster(quick());
    cluster.run_for(100);
    (cluster.*take_out)(2);
    cluster.replica(2).propose(20);
    cluster.replica(1).propose(10);
    cluster.run_until_decided(1);
    cluster.run_for(2 * *cluster.options().progress_timeout);
    EXPECT_THAT(cluster.replica(2).remote_updates(), testing::IsEmpty());
    EXPECT_THAT(failure_of([&] { cluster.run_until_decided(2); }), HasSubstr("only 1 were"));

    cluster.heal(2);
    cluster.run_until_decided(2);
    EXPECT_THAT(cluster.replica(2).remote_updates(), ElementsAre(Decision{.k = 0, .m = 10}));
    EXPECT_THAT(cluster.replica(2).output(), ElementsAre(Decision{.k = 1, .m = 20}));
    cluster.finish_to_pass();
  }
}

TEST_F(Steering, APausedCoreStandsStillAndOneThatIsCutOffDoesNot) {
  Cluster cluster(quick());
  cluster.run_for(100);
  cluster.pause(1);
  cluster.cut_off(2);
  for (const int replica : {1, 2}) cluster.replica(replica).propose(7);
  cluster.run_until([&] { return cluster.replica(2).status().slow; });
  EXPECT_EQ(cluster.replica(1).kvstore().proposals_left(), 1);
}

TEST_F(Steering, ABundleReproducesEveryMove) {
  Cluster cluster(quick());
  cluster.add({.replica = 1, .count = 300, .in_flight = 8});
  cluster.run_until_decided(20);
  cluster.cut_off(2);
  cluster.pause(3);
  cluster.run_until_decided(60);
  cluster.heal(2);
  cluster.heal(3);
  cluster.run_until_decided(100);
  cluster.crash(0);
  cluster.run_for(777);
  cluster.pause(2);  // which leaves no quorum
  const std::string report = failure_of([&] { cluster.run_until_decided(300); });
  EXPECT_THAT(report, HasSubstr("progress.timeout"));
  EXPECT_THAT(report, HasSubstr("The replay was identical."));

  Scenario stored = Scenario::read(folder / "bundle/resolved.toml");
  const Result again = run(stored);
  EXPECT_EQ(again.digest, cluster.digest());
  EXPECT_THAT(faults_in(again.events),
              ElementsAre("replica 2 is cut off", "memory node 0 pauses", "replica 2 is healed",
                          "memory node 0 is healed", "replica 0 crashes", "replica 2 pauses"));
}

TEST_F(Steering, WhatAReplicaGaveOutStaysDueWhenItLeaves) {
  for (const auto take_out : {&Cluster::crash, &Cluster::pause, &Cluster::cut_off}) {
    ClusterOptions options = quick();
    options.stalls = {{.port = Port::kRemoteUpdate, .rule = {.probability = 1}}};
    options.progress_timeout = 260'000;  // over the default before the move, and under that after
    Cluster cluster(options);
    cluster.replica(1).propose(1);
    cluster.run_until([&] { return !cluster.replica(1).output().empty(); });
    (cluster.*take_out)(1);
    const std::string report = failure_of([&] { cluster.run_until_decided(1); });
    EXPECT_THAT(report, HasSubstr("`progress_timeout` may be too short"));
    EXPECT_THAT(report, HasSubstr("The replay was identical."));
  }
}

TEST_F(Steering, AScenarioMakesAllItsMoves) {
  EXPECT_EQ(run_to_pass(Scenario::parse(R"(
      load = [{ replica = 1, count = 5 }]
      steer = [{ at = 100, verb = "pause", node = 1 }, { at = "100us", verb = "heal", node = 1 }])"))
                .decisions,
            5);
}

TEST_F(Steering, ACallbackCannotSteer) {
  Cluster cluster({});
  std::string refusal;
  cluster.replica(1).kvstore().on_apply(
      [&](const Decision& /*decision*/) { refusal = complaint([&] { cluster.crash(0); }); });
  cluster.replica(1).propose(1);
  cluster.run_until_decided(1);
  EXPECT_THAT(refusal, HasSubstr("a callback cannot steer"));
  EXPECT_TRUE(cluster.is_correct(0));
}

TEST_F(Steering, WhatCannotBeDoneIsRefusedAndChangesNothing) {
  Cluster cluster(quick());
  EXPECT_TRUE(refuses([&] { cluster.pause(6); }, "the nodes are 0 to 5, and not 6"));
  cluster.crash(2);
  EXPECT_TRUE(refuses([&] { cluster.heal(2); }, "replica 2 cannot be steered"));
  EXPECT_TRUE(refuses([&] { cluster.crash(1); }, "2 replicas are faulty"));
  cluster.replica(1).propose(1);
  cluster.run_until_decided(1);
  EXPECT_TRUE(cluster.is_correct(1));
  EXPECT_TRUE(refuses(
      [] {
        return Scenario::parse(R"(steer = [{ at = 90, verb = "pause", node = 1 },
                                           { at = 80, verb = "heal", node = 1 }])");
      },
      ":2: each [[steer]] must come no earlier"));
}

TEST_F(Steering, AConditionThatNeverHoldsFails) {
  Cluster cluster({.progress_timeout = 500});
  EXPECT_THAT(failure_of([&] { cluster.run_until([] { return false; }); }),
              HasSubstr("has not held from cycle 8 to 509"));
}

TEST_F(Steering, ASignalInsideASleepingCoreIsWhatItWouldBeAwake) {
  const auto samples = [](bool skips) {
    Cluster cluster({.skip_idle = skips});
    cluster.replica(1).propose(42);
    std::vector<std::uint64_t> values;
    for (int sample = 0; sample < 20; ++sample) {
      cluster.run_for(1001);
      values.push_back(cluster.replica(0).signal("u_fast.u_reader.u_poller.rest_q"));
    }
    EXPECT_EQ(cluster.skipped_cycles() > 0, skips);
    return values;
  };
  const std::vector<std::uint64_t> awake = samples(false);
  EXPECT_EQ(samples(true), awake);
  EXPECT_GT(std::set(awake.begin() + 10, awake.end()).size(), 1);
}

TEST_F(Steering, ATestCanWaitForASignal) {
  Cluster cluster({});
  Replica& follower = cluster.replica(2);
  cluster.replica(1).propose(42);
  cluster.run_until([&] { return follower.signal("u_fast.u_executor.state_q") != 0; });
  EXPECT_THAT(follower.remote_updates(), testing::IsEmpty());
  cluster.run_for(200);
  EXPECT_EQ(follower.remote_updates().size(), 1);
  EXPECT_TRUE(refuses([&] { return follower.signal("u_fast.u_executor.state"); },
                      "did you mean \"u_fast.u_executor.state_q\"?"));
  EXPECT_TRUE(
      refuses([&] { return follower.signal("m_axis_tx_data_tdata"); }, "more than 64 bits"));
  EXPECT_EQ(follower.signal_bytes("m_axis_tx_data_tdata").size(), 64);
}

}  // namespace
}  // namespace ubft
