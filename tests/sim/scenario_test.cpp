#include "sim/scenario/scenario.hpp"

#include <gtest/gtest.h>

#include "models/io/toml_table.hpp"
#include "sim/scenario/run.hpp"
#include "tests/support/golden.hpp"
#include "tests/support/user_input.hpp"

namespace ubft {
namespace {

TEST(Scenario, ReadsEveryKey) {
  const Scenario scenario = Scenario::parse(R"(
      replicas = 5
      profile = "vitis-roce"
      seed = 11
      first_k = 0xffff_ffff
      max_time = "2ms"
      progress_timeout = 700
      quiet_period = "1 us"
      roce = {memory_latency = "8ns"}
      load = [{replica = 4, count = 9, in_flight = 3, group = 2, at = "1.5us"}]
      stall = [{replica = 1, port = "m_axi", pattern = "01", at = 5, until = "1us"}]
      waive = [{check = "meta.keep_and_last", reason = "unused"}]
      expect = {order = [1], decisions = 9, max_latency_p99 = "20us", min_decisions_per_s = 5})");
  const ClusterOptions& cluster = scenario.cluster;
  EXPECT_EQ(std::tie(cluster.replicas, cluster.seed, cluster.first_k, cluster.progress_timeout),
            std::tuple(5, 11U, 0xffff'ffffU, 700U));
  EXPECT_EQ(std::tie(scenario.max_time, scenario.quiet_period, cluster.profile.memory_latency),
            std::tuple(500'000U, 250U, 2U));
  const Load& load = scenario.loads.at(0);
  EXPECT_EQ(std::tie(load.replica, load.count, load.in_flight, load.group, load.at),
            std::tuple(4, 9U, 3U, 2U, 375U));
  const Stall& stall = cluster.stalls.at(0);
  EXPECT_EQ(
      std::tie(stall.replica, stall.port, stall.rule.pattern, stall.rule.at, stall.rule.until),
      std::tuple(1, Port::kMemory, "01", 5U, 250U));
  EXPECT_EQ(cluster.waivers.at(0).reason, "unused");
  const Expectations& expect = scenario.expect;
  EXPECT_EQ(std::tie(expect.decisions, expect.max_latency_p99, expect.min_decisions_per_s),
            std::tuple(9U, 5000U, 5));
  EXPECT_EQ(expect.order, std::vector<std::uint32_t>{1});
}

TEST(Scenario, ReadsAFileSavedOnWindows) {
  const Scenario scenario =
      Scenario::parse("\xef\xbb\xbfreplicas = 5\r\n\r\n[[load]]\r\nreplica = 4\r\ncount = 2");
  EXPECT_EQ(scenario.cluster.replicas, 5);
  EXPECT_EQ(scenario.loads.at(0).count, 2);
}

using ScenarioFile = InFolder;

TEST_F(ScenarioFile, FindsAProfileBesideItself) {
  create("slow.TOML", "clock_mhz = 100");
  const Scenario scenario =
      Scenario::read(create("run.toml", "profile = 'slow.TOML'\nmax_time = '1us'"));
  EXPECT_EQ(scenario.max_time, 100);
}

TEST(Scenario, TheDefaultTimeoutAllowsForALateLoadAndALongStall) {
  const Result result = run(Scenario::parse(R"(
      roce.clock_mhz = 5
      load = [{replica = 0, count = 1, at = "3ms"}]
      stall = [{port = "output", probability = 1, at = "3ms", until = "5ms"}])"));
  EXPECT_TRUE(result.passed());
  EXPECT_GT(result.latency_us->max, 1999);
}

TEST(Scenario, ABadOneIsRefusedWithFileLineAndCause) {
  std::string report;
  for (const std::string text : {
           "replicas = 3\n[[load]\n",
           "seed = 1\nseed = 2",
           "seed = 1\nreplica = 3",
           "replicas = '3'",
           "replicas = 0",
           "replicas = 1001",
           "seed = -1",
           "profile = 'vitis_roce'",
           "profile = 'absent.toml'",
           "max_time = '20'",
           "max_time = '1,5ms'",
           "max_time = 1.5",
           "max_time = '9999s'",
           "progress_timeout = 0",
           "starvation_timeout = 0",
           "[[load]]\nreplica = 0\ncount = 1\npattern = 'same_crc'",
           "[[load]]\nreplica = 0\nvalues = [1]\npattern = 'repeats'",
           "[[load]]\nreplica = 0\ncount = 1\npattern = 'same_sum'\ngroup = 2",
           "[load]\nreplica = 0",
           "\n[[load]]\ncount = 1",
           "[[load]]\nreplica = 3\ncount = 1",
           "[[load]]\nreplica = 0",
           "[[load]]\nreplica = 0\nvalues = [1]\ncount = 1",
           "[[load]]\nreplica = 0\ncount = 1\ninflight = 2",
           "[[load]]\nreplica = 0\ncount = 1\nin_flight = 0",
           "[[load]]\nreplica = 0\ncount = 1_000_000_000_000",
           "[[load]]\nreplica = 0\nvalues = [1,\n0x100000000]",
           "[[load]]\nreplica = 0\nvalues = ['7']",
           "[[stall]]\nport = 'output'",
           "[[stall]]\nprobability = 30",
           "[[stall]]\nprobability = nan",
           "[[stall]]\nprobability = 0.5\nport = 'remote_update'",
           "[[stall]]\npattern = '1-0'",
           "[[stall]]\nprobability = 1\nat = 9\nuntil = 9",
           "[[waive]]\ncheck = 'consensus.agrement'\nreason = 'x'",
           "[[waive]]\ncheck = 'consensus.agreement'",
           "[[fault]]\nprobability = 1",
           "[[fault]]\nkind = 'los'",
           "[[fault]]\nkind = 'loss'",
           "[[fault]]\nkind = 'loss'\nprobability = 1\nisolate = [1]",
           "[[fault]]\nkind = 'delay'\ndelay = 5\nfrom = 1\nto = 1",
           "[[fault]]\nkind = 'partition'\nisolate = [3]",
           "[[fault]]\nkind = 'partition'\nisolate = []",
           "[[fault]]\nkind = 'partition'\nisolate = [1]\nat = '2us'\nuntil = '1us'",
           "[roce]\nmtu = 100",
           "[expect]\ndecision = 1",
           "[[fault]]\nkind = 'crash'",
           "[[fault]]\nkind = 'crash'\nreplica = 1\nmemory_node = 1",
           "[[fault]]\nkind = 'crash'\nmemory_node = 3",
           "[[fault]]\nkind = 'twin'\nmemory_node = 0",
           "[[fault]]\nkind = 'twin'\nreplica = 0",
           "[[fault]]\nkind = 'twin'\nreplica = 0\ncopy_reaches = [0]",
           "[[fault]]\nkind = 'mute'\nreplica = 0\ntowards = []",
           "[[fault]]\nkind = 'late'\nreplica = 0",
           "[[fault]]\nkind = 'drop'\nreplica = 0\nmessage = 'LOKED'",
           "[[fault]]\nkind = 'alter'\nreplica = 0\nfield = 'value'",
           "[[fault]]\nkind = 'alter'\nreplica = 0\nmessage = 'ASK'\nfield = 'value'",
           "fault = [{kind = 'alter', replica = 0, change = 'random', edit = [{}]}]",
           "fault = [{kind = 'forge', replica = 0, edit = [{to = 1, change = 'random'}]}]",
           "fault = [{kind = 'forge', replica = 0, edit = [{batch = 1}]}]",
           "fault = [{kind = 'forge', replica = 0, edit = [{towards = [0]}]}]",
           "[[fault]]\nkind='forge'\nreplica=0\nmessage='LOCK'\nedit=[{field='size',to=16}]",
           "[[fault]]\nkind='forge'\nreplica=0\nmessage='LOCK'\nedit=[{field='size',batch=1}]",
           "[[fault]]\nkind='forge'\nreplica=0\nmessage='BATCHES'\nedit=[{field='size',batch=8}]",
           "fault = [{kind = 'forge', replica = 0, every = 0}]",
           "[expect]\nmin_lies = 1",
           "fault = [{kind = 'crash', replica = 0},\n{kind = 'flood', replica = 1}]",
           "fault = [{kind = 'crash', memory_node = 0},\n{kind = 'pause', memory_node = 1}]",
           "[core]\ntail = 12",
           "[core]\nwindow = 32",
           "[core]\nretry_period = 0",
           "[core]\nslowpath_timeout = 0",
           "[signer]\nverify = '2 seconds'",
       }) {
    report += quote(text) + "\n  " + complaint([&] { Scenario::parse(text, "bad.toml"); }) + '\n';
  }
  expect_golden("bad_scenarios.txt", report);
}

TEST_F(ScenarioFile, AnEmptyOneDoesNotPass) {
  EXPECT_TRUE(refuses([&] { Scenario::read(create("empty.toml", "")); }, "has no settings"));
}

TEST_F(ScenarioFile, InputPastALimitIsRefused) {
  const auto repeated = [](std::string_view part, std::size_t times) {
    std::string text;
    for (; times > 0; --times) text += part;
    return text;
  };
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {repeated(" ", TomlTable::kLargestFile + 1), "larger than the limit"},
           {repeated("a.", 500'000) + "a = 1", "more than 32 dots"},
           {repeated("\"=,\\\"#\".", 500'000) + "a = 1", "more than 32 dots"},
           {"a = " + repeated("{" + repeated("a.", 32) + "a = ", 255) + "1" + repeated("}", 255),
            "unknown key"},
           {"a = " + repeated("[", 500'000), "nested"},
           {repeated("[[load]]\n", 257), "more than 256 [[load]]"}}) {
    const std::filesystem::path file = create("big.toml", text);
    EXPECT_TRUE(refuses([&] { Scenario::read(file); }, cause));
  }
}

}  // namespace
}  // namespace ubft
