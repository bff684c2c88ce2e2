// A replica of our core that restarts, catches up and takes proposals again.
#include <fmt/format.h>

#include "tests/sim/faults/quick.hpp"

namespace ubft {
namespace {

/// The restarted replica, and the pattern of its values.
using Rejoin = testing::TestWithParam<std::tuple<int, std::string>>;

TEST_P(Rejoin, EachLifeServesItsKvstore) {
  const auto& [replica, pattern] = GetParam();
  const Result result = run_to_pass(quick(fmt::format(R"(
      load = [{{replica = {0}, count = 900, in_flight = 100, pattern = '{1}'}},
              {{replica = {0}, count = 50, at = '1ms', in_flight = 50, pattern = '{1}'}},
              {{replica = 1, count = 300, in_flight = 12}}]
      fault = [{{kind = 'crash', replica = {0}, at = '25us', until = '30us'}},
               {{kind = 'crash', replica = {0}, at = '900us', until = '910us'}}])",
                                                      replica, pattern)));
  // Only the proposals that the first life had taken may be lost.
  EXPECT_GE(result.decisions, 900 + 50 + 300 - 100);
  EXPECT_EQ(result.views, replica == 0 ? 1 : 0);
}

INSTANTIATE_TEST_SUITE_P(LeaderOrFollower, Rejoin,
                         testing::Combine(testing::Values(0, 2),
                                          testing::Values("random", "repeats")));

/// When a restarted core first takes a proposal, and when it gave out the decision before that.
class Comeback : public Observer {
 public:
  [[nodiscard]] bool watches_copies() const override { return true; }
  [[nodiscard]] bool watches(Port port) const override { return port <= Port::kRemoteUpdate; }
  void on_transfer(const Transfer& transfer) override {
    if (transfer.replica < kFirstCopy || takes_at) return;
    if (transfer.port == Port::kInput) {
      takes_at = transfer.cycle;
    } else {
      caught_up_at = transfer.cycle;
    }
  }

  std::optional<Cycle> caught_up_at;
  std::optional<Cycle> takes_at;

 private:
  static constexpr int kFirstCopy = 6;
};

TEST(Comeback, AFollowerTakesProposalsWithinARoundOfCatchingUpOnAWholeLog) {
  Comeback comeback;
  const Scenario scenario = quick(R"(
      core = {window = 64, tail = 16}
      load = [{replica = 2, count = 250}, {replica = 2, count = 1, at = '5010us'}]
      fault = [{kind = 'crash', replica = 2, at = '5ms', until = '5005us'}])");
  const Result result = run(scenario, {.observers = {&comeback}});
  ASSERT_TRUE(result.passed());
  EXPECT_EQ(result.decisions, 251);
  ASSERT_TRUE(comeback.caught_up_at && comeback.takes_at);
  EXPECT_LT(Clock().microseconds(*comeback.takes_at - *comeback.caught_up_at), 80);
}

}  // namespace
}  // namespace ubft
