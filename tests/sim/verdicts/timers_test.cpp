// A legal scenario does not fail for its timers.
#include <gmock/gmock.h>

#include <cmath>

#include "sim/scenario/run.hpp"

namespace ubft {
namespace {

using testing::HasSubstr;
using testing::Not;

Scenario with_a_crash(int replicas, const std::string& network, const std::string& more = "") {
  return Scenario::parse(fmt::format(R"(
      replicas = {}
      profile = "generic-100g"
      quiet_period = 0
      roce = {{{}}}
      signer = {{sign = "200ns", verify = "400ns"}}
      load = [{{replica = 0, count = 12, in_flight = 12}}, {{replica = 1, count = 12, in_flight = 12}}]
      fault = [{{kind = "crash", replica = {}}}]
      {})",
                                     replicas, network, replicas - 1, more));
}

void expect_one_view(const Scenario& scenario) {
  const Result result = run_to_pass(scenario);
  EXPECT_EQ(result.decisions, 24);
  EXPECT_EQ(result.views, 0);
}

TEST(DefaultTimers, HoldAtBothEndsOfTheRangeOfLinksAndOnASlowStack) {
  for (const char* network : {"link_gbit_s = 1", "link_gbit_s = 400", "request_interval = '2us'"}) {
    SCOPED_TRACE(network);
    expect_one_view(with_a_crash(3, network));
  }
}

using LargerClusterTimers = testing::TestWithParam<int>;

TEST_P(LargerClusterTimers, HoldAtAnyRateOfTheLink) {
  Random random(static_cast<std::uint64_t>(GetParam()), "links");
  // One from each third of the range, on a logarithmic scale.
  for (int third = 0; third < 3; ++third) {
    const double place = (third + static_cast<double>(random.below(100)) / 100) / 3;
    const std::string network = fmt::format("link_gbit_s = {:.1f}", std::pow(400, place));
    SCOPED_TRACE(network);
    expect_one_view(with_a_crash(GetParam(), network));
  }
}
INSTANTIATE_TEST_SUITE_P(DefaultTimers, LargerClusterTimers, testing::Values(5, 7));

TEST(Timers, OneThatIsSetTooShortIsNamedInTheReport) {
  const Result result = run(with_a_crash(3, "", "core = {cool_down = 256, slow_path_timeout = 0}"));
  EXPECT_THAT(describe(result.failures), HasSubstr("`cool_down` may be too short: it is 1.0 us"));
  EXPECT_THAT(describe(result.failures), Not(HasSubstr("`retry_period`")));
}

}  // namespace
}  // namespace ubft
