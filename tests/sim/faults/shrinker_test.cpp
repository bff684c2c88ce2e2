// Shrinks failures that are planted on our core's pins, so that what each needs is known.
#include "sim/fuzz/shrinker.hpp"

#include "sim/kernel/intercepted_design.hpp"
#include "tests/sim/faults/quick.hpp"

namespace ubft {
namespace {

using testing::HasSubstr;
using testing::Not;

/// Shrinks on a core whose replica 2 gives out a wrong value whenever `goes_wrong`.
Shrunk shrunk_where(const std::function<bool(const Decision&, const StatusPins&)>& goes_wrong,
                    const std::string& text) {
  const auto tamper = [&](int replica, Core& core, CorePins& pins) {
    core.eval();
    const MutableBytes word = pins[Port::kRemoteUpdate].stream.data;
    if (replica == 2 && goes_wrong(Decision::unpack(word), pins.status))
      Decision::kFields[0].set(word, 0xbad);
  };
  const InterceptedDesign design(linked_design(), tamper, InterceptedDesign::kMaySkip);
  Shrunk shrunk = shrink(quick(text), design).value();
  const Result again = run(Scenario::parse(shrunk.scenario.to_brief_toml()), {}, design);
  EXPECT_EQ(describe(again.failures.at(0)), describe(shrunk.failure));
  return shrunk;
}

/// Shrinks a hang: without its slow path, the core needs to hear from every replica.
Scenario shrunk_hang(const std::string& fault) {
  return shrink(quick(R"(
      progress_timeout = 4000
      core.slow_path_timeout = "1ms"
      load = [{replica = 0, count = 50}]
      fault = [{)" + fault +
                      "}]"))
      .value()
      .scenario;
}

TEST(Shrinker, CutsALongRunAtItsFailureAndResetsWhatDoesNotMatter) {
  const Shrunk shrunk = shrunk_where([](const Decision& it, auto&) { return it.k == 40; }, R"(
      run_for = "1s"
      axi.reorder = true
      core.tail = 16
      load = [{replica = 0, count = 1000000000, in_flight = 500, group = 3, at = "9us"}]
      fault = [{kind = "pause", replica = 1, at = "900ms", until = "901ms"}])");
  const Scenario& scenario = shrunk.scenario;
  EXPECT_THAT(scenario.loads.at(0).count, testing::AllOf(testing::Ge(41), testing::Le(41 * 8 / 7)));
  EXPECT_LT(scenario.run_for.value(), 100'000);
  EXPECT_LT(shrunk.runs, 100);
  const std::string text = scenario.to_brief_toml();
  for (const char* gone : {"axi", "tail", "group", "\nat", "fault", "roce", "signer"})
    EXPECT_THAT(text, Not(HasSubstr(gone)));
}

TEST(Shrinker, KeepsTheOneValueThatMatters) {
  const Shrunk shrunk = shrunk_where([](const Decision& it, auto&) { return it.m == 6; },
                                     "load = [{replica = 0, values = [1, 2, 3, 4, 5, 6, 7, 8]}]");
  EXPECT_THAT(shrunk.scenario.loads.at(0).values, testing::ElementsAre(6));
}

TEST(Shrinker, ReplacesAnEventWhoseMomentDoesNotMatter) {
  const Shrunk shrunk =
      shrunk_where([](auto&, const StatusPins& status) { return status.view.get() > 0; }, R"(
      load = [{replica = 1, count = 30}]
      fault = [{kind = "crash", replica = 0, on = {k = 20}, after = "3us"}])");
  const NodeFault& crash = shrunk.scenario.cluster.node_faults.at(0);
  EXPECT_FALSE(crash.triggers.any());
  EXPECT_EQ(crash.at % kMicrosecond, 0);
  EXPECT_LE(shrunk.scenario.loads.at(0).count, 2);
}

TEST(Shrinker, DropsPeersAndProbabilities) {
  const NodeFault fault =
      shrunk_hang("kind = 'drop', replica = 2, towards = [0, 1], probability = 0.9")
          .cluster.node_faults.at(0);
  EXPECT_EQ(std::popcount(fault.peers), 1);
  EXPECT_EQ(fault.probability, 1);
}

TEST(Shrinker, KeepsTheOneEditThatMatters) {
  const NodeFault fault = shrunk_hang(R"(kind = 'alter', replica = 2, message = 'LOCKED', edit = [
      {field = 'value', change = 'random', probability = 0},
      {field = 'stamp', to = 1, probability = 0.9},
      {field = 'group', proposal = 4, probability = 0}])")
                              .cluster.node_faults.at(0);
  ASSERT_EQ(fault.edits.size(), 1);
  EXPECT_EQ(fault.edits[0].field, "stamp");
  EXPECT_EQ(fault.edits[0].probability, 1);
}

TEST(Shrinker, ResetsAPatternThatDoesNotMatter) {
  const Shrunk shrunk = shrunk_where([](const Decision& it, auto&) { return it.k == 2; },
                                     "load = [{replica = 0, count = 9, pattern = 'extremes'}]");
  EXPECT_EQ(shrunk.scenario.loads.at(0).pattern, ProposalPattern::kRandom);
}

TEST(Shrinker, LowersTheCountOfAnEventThatMustStay) {
  const NodeFault fault =
      shrunk_hang("kind = 'pause', replica = 2, heal_on = {from = 2, count = 900}")
          .cluster.node_faults.at(0);
  EXPECT_EQ(fault.triggers.heal_on, (Trigger{.from = 2}));
}

TEST(Shrinker, MovesAndShortensAFaultButLeavesItItsEndAndItsPlace) {
  const LinkFault fault =
      shrunk_hang("kind = 'loss', probability = 1, to = 2, at = '20us', until = '900us'")
          .cluster.faults.at(0);
  EXPECT_EQ(fault.at, 0);
  EXPECT_LT(fault.until, 20 * kMicrosecond);
  EXPECT_EQ(fault.to, 2);
}

TEST(Shrinker, ResetsTheSignerOnlyTogetherWithTheTimers) {
  EXPECT_EQ(shrunk_hang("kind = 'crash', replica = 2").cluster.signer.sign, 200 * kNanosecond);
}

}  // namespace
}  // namespace ubft
