// How lies are counted, and how the search draws them.
#include "sim/fuzz/lies.hpp"

#include <fmt/format.h>
#include <gtest/gtest-spi.h>

#include <set>

#include "tests/sim/faults/byzantine.hpp"
#include "tests/support/failures.hpp"

namespace ubft {
namespace {

using testing::HasSubstr;

/// The leader and replica 1 each propose one value.
Scenario with_faults(std::string_view faults) {
  return quick(fmt::format(R"(
      more_than_f = true
      run_for = 6000
      load = [{{replica = 0, count = 1}}, {{replica = 1, count = 1}}]
      fault = [{}])",
                           faults));
}

std::uint64_t arrivals_of_first(std::string_view faults) {
  return run(with_faults(faults)).lies.at(0).arrived;
}

TEST(LieCount, EachKindArrivesButNotAtAReplicaThatIsFaultyItself) {
  for (const std::string_view kind :
       {"'drop', towards = [1]", "'hold', delay = '1us', towards = [1]", "'replay', towards = [1]",
        "'alter', towards = [1]", "'forge', message = 'ASK', towards = [1]",
        "'flood', towards = [1]", "'censor', origins = [1]", "'twin', copy_reaches = [1]"}) {
    const std::string lie = fmt::format("{{replica = 0, kind = {}}}", kind);
    EXPECT_GT(arrivals_of_first(lie), 0) << kind;
    EXPECT_EQ(arrivals_of_first(lie + ", {kind = 'crash', replica = 1, at = '1s'}"), 0) << kind;
  }
}

TEST(LieCount, ALieThatIsSentButLostDoesNotCount) {
  for (const std::string_view kind :
       {"'hold', delay = '1us'", "'alter'", "'forge'", "'flood'", "'scribble'", "'trespass'"}) {
    const std::string lie = fmt::format("{{replica = 0, kind = {}}}", kind);
    EXPECT_GT(arrivals_of_first(lie), 0) << kind;
    EXPECT_EQ(arrivals_of_first(lie + ", {kind = 'loss', from = 0, probability = 1}"), 0) << kind;
  }
}

TEST(LieCount, NorDoesOneThatChangesNothingOrIsDroppedByItsOwnSender) {
  const auto sets_origin = [](int origin) {
    return fmt::format(
        "{{kind = 'alter', replica = 1, message = 'REQUEST', edit = [{{field = 'origin', to = "
        "{}}}]}}",
        origin);
  };
  EXPECT_GT(arrivals_of_first(sets_origin(2)), 0);
  EXPECT_EQ(arrivals_of_first(sets_origin(1)), 0);
  EXPECT_EQ(arrivals_of_first(sets_origin(2) + ", {kind = 'drop', replica = 1}"), 0);
}

TEST(LieCount, NorDoesATwinThatOnlyStandsInOrHasNothingToSay) {
  EXPECT_EQ(arrivals_of_first("{kind = 'twin', replica = 2, copy_reaches = [0, 1]}"), 0);
  Scenario idle = with_faults("{kind = 'twin', replica = 2, copy_reaches = [1]}");
  idle.loads.clear();
  EXPECT_EQ(fired(run(idle).failures), Names{"expect.min_lies"});
}

TEST(LieCount, NorDoesDroppingARepeatOfWhatTheReceiverHolds) {
  Scenario scenario = with_faults(
      "{kind = 'drop', replica = 0, message = 'LOCK', towards = [1], at = '4us'},"
      "{kind = 'crash', replica = 2}");
  scenario.loads.pop_back();
  scenario.cluster.core.retry_period = 500;
  scenario.expect = {};
  EXPECT_THAT(run(scenario).warnings, testing::Contains(HasSubstr("no lie from the `drop`")));
}

TEST(LieCount, ARunInWhichALieNeverArrivedWarnsOrFailsIfItDemandsIt) {
  Scenario scenario = with_faults(
      "{kind = 'forge', replica = 2, message = 'ASK', times = 2},"
      "{kind = 'forge', replica = 2, message = 'MODEL', times = 1, at = '15us'},"
      "{kind = 'mute', replica = 2, at = '14us'}");
  EXPECT_EQ(fired(run(scenario).failures), Names{"expect.min_lies"});

  scenario.expect = {};
  const Result result = run_to_pass(scenario);
  EXPECT_THAT(result.warnings, testing::ElementsAre("no lie from the `forge` fault of replica 2 "
                                                    "for MODEL reached a correct replica"));
  EXPECT_THAT(to_summary(scenario, result, false), HasSubstr("4 reached a correct replica"));
  EXPECT_THAT(to_json(scenario, result),
              testing::AllOf(HasSubstr("\"arrived\": 4"), HasSubstr("\"arrived\": 0")));
}

class ForgetfulTest : public Byzantine {
 public:
  void end() { TearDown(); }
  using Byzantine::cluster_of;

 private:
  void TestBody() override {}
};

TEST(LieCount, TheFixtureFailsATestThatShowsNoLie) {
  EXPECT_NONFATAL_FAILURE(ForgetfulTest().end(), "run the liar");
  ForgetfulTest test;
  test.cluster_of(with_faults("{kind = 'forge', replica = 2}")).run_for(1);
  EXPECT_NONFATAL_FAILURE(test.end(), "no lie of fault 0");
}

TEST(LieCount, EveryScenarioWithALiarDemandsIt) {
  int with_a_liar = 0;
  for (const auto& file : std::filesystem::directory_iterator(UBFT_TESTS_DIR "/scenarios")) {
    if (file.path().extension() != ".toml") continue;
    const Scenario scenario = Scenario::read(file.path());
    if (std::ranges::none_of(scenario.cluster.node_faults, &NodeFault::lies)) continue;
    ++with_a_liar;
    EXPECT_TRUE(scenario.expect.min_lies) << file.path() << " needs `min_lies` under [expect]";
  }
  EXPECT_GT(with_a_liar, 0);
}

TEST(DrawnLies, ReachEveryMessageAndComeBackFromTheirFilesHoweverTheyAreMutated) {
  const CoreTraits& core = linked_design().traits();
  constexpr int kRoundsThroughFiles = 100;  // those are slow
  Random random(1, "lies");
  std::set<std::string> messages;
  std::set<std::string> fields;
  for (int round = 0; round < 1000; ++round) {
    for (const faults::NodeRow& row : faults::kNodeRows) {
      if (row.of_class != faults::Class::kLie) continue;
      Scenario scenario;
      std::vector<NodeFault>& lies = scenario.cluster.node_faults;
      lies = fuzz::draw_lie({.kind = row.kind, .node = round % 3}, core, 3, random);
      for (int left = round % 5; left > 0; --left) fuzz::mutate_lie(lies[0], core, 3, random);
      if (round < kRoundsThroughFiles) {
        const std::string text = scenario.to_toml();
        ASSERT_EQ(Scenario::parse(text).to_toml(), text);
      }
      messages.insert(lies[0].message);
      for (const NodeFault::Edit& edit : lies[0].edits) fields.insert(edit.field);
    }
  }
  for (const MessageKind& message : core.messages) {
    EXPECT_THAT(messages, testing::Contains(message.name));
    for (const MessageField& field : message.fields) {
      if (field.weight > 1) {
        EXPECT_THAT(fields, testing::Contains(field.name));
      }
    }
  }
}

TEST_F(Byzantine, EveryFieldOfEveryMessageCanBeEditedAtItsLastPlace) {
  for (const MessageKind& message : linked_design().traits().messages) {
    Scenario scenario = quick("");
    NodeFault& lie = scenario.cluster.node_faults.emplace_back(NodeFault{
        .kind = NodeFault::Kind::kForge, .node = 2, .message = std::string(message.name)});
    for (const MessageField& field : message.fields) {
      lie.edits.push_back({.field = std::string(field.name),
                           .batch = field.batches - 1,
                           .proposal = field.proposals - 1,
                           .change = NodeFault::Change::kExtreme});
    }
    cluster_of(scenario).run_for(2000);
  }
}

}  // namespace
}  // namespace ubft
