// What the host loads, saves and compares, and how long it waits.
#include "sim/debug/bundle.hpp"
#include "sim/fuzz/generator.hpp"
#include "tests/kernels/oddities.hpp"
#include "tests/support/golden.hpp"

namespace ubft {
namespace {

using testing::HasSubstr;
using Host = Oddities;

TEST_F(Host, WaitsUntilEveryNodeIsDoneAndTheNetworkIsQuiet) {
  const Result quick = run("replicas = 16\nquiet_period = 0");
  EXPECT_EQ(first_failure(quick), "");
  EXPECT_EQ(quick.replicas_done, 16);
  EXPECT_EQ(quick.cycles, 2009);

  const Result slow = run("quiet_period = 0\nroce.base_latency = '20us'");
  EXPECT_GT(slow.cycles, 10'000) << "the answers come after two hops";
  EXPECT_EQ(slow.network.writes, 3);

  const Result held = run("quiet_period = 0\nstall = [{probability = 1, until = 5000}]");
  EXPECT_EQ(held.network.writes, 3) << "they were still on the pins when the kernel was done";
}

TEST_F(Host, NamesTheNodesThatAreNeverDone) {
  EXPECT_THAT(first_failure(run("arguments.bug = [0, 2]\nprogress_timeout = 3000")),
              HasSubstr("progress.timeout at cycle 5008: replica 1 is not done, and nothing has "
                        "been sent or written for 3000 cycles"));
  EXPECT_EQ(first_failure(run("max_time = 1500")),
            "progress.max_time at cycle 1500: the run is not over; replicas 0, 1 are not done");
}

TEST_F(Host, DoesNotWaitForACrashedNode) {
  const Result result = run(R"(replicas = 16
      fault = [{kind = 'crash', replica = 15}])");
  EXPECT_EQ(first_failure(result), "");
  EXPECT_EQ(result.replicas_done, 15);
}

TEST_F(Host, RunsForASetTimeAndGivesTheRate) {
  const Result result = run("run_for = '50us'\narguments = {bug = 2, len = 1024}");
  EXPECT_EQ(first_failure(result), "");
  EXPECT_EQ(result.cycles, 12'500);
  // About 2 us on the way, and 0.3 on the wire.
  EXPECT_NEAR(result.network.gbit_s(), 3 * 1024 * 8 / 2500.0, 0.5);
  EXPECT_THAT(to_summary(scenario(""), result, false),
              HasSubstr("3 writes and 0 reads moved 3072 bytes, at "));
}

TEST_F(Host, LoadsAndSavesAFileForEachNode) {
  create("in0.bin", "zero");
  create("in1.bin", std::string(102, 'x'));
  const std::string text = R"(
      memory = [{address = "inbox", file = "in{replica}.bin"}, {address = "inbox", offset = 1, words = [0x41424344], replica = 0}]
      save = [{address = 0x1000, size = 104, file = "out{replica}.bin"}])";
  run(text);
  EXPECT_FALSE(exists(folder / "out0.bin")) << "a regression or a replay must not write it";
  run(text, {.saves_memory = true});
  EXPECT_EQ(contents("out0.bin"), "zDCBA" + std::string(99, '\0'));
  EXPECT_EQ(contents("out1.bin"), write_of(100, 0) + "xx" + std::string(2, '\0'));
}

TEST_F(Host, NamesTheFirstByteThatDiffersFromAFile) {
  std::string wanted = write_of(100, 0);
  wanted[70] = wanted[99] = 'x';
  create("wanted.bin", wanted);
  EXPECT_THAT(
      first_failure(run("expect.memory = [{replica = 1, address = 'inbox', file = 'wanted.bin'}]")),
      HasSubstr("replica 1: byte 70 of the block, at 0x1046, is 0x46 here, but 0x78 in wanted.bin; "
                "2 of 100 bytes differ"));
}

TEST_F(Host, NamesTheReplicaThatTheOthersOutvote) {
  EXPECT_THAT(first_failure(run(R"(replicas = 16
                  memory = [{replica = 0, address = 0x106, words = [9]}, {replica = 5, address = 0x107, words = [1]}]
                  expect.memory = [{address = 0x100, size = "1KiB"}])")),
              HasSubstr("replica 0: byte 6 of the block, at 0x106, is 0x09 here, but 0x00 at "
                        "replica 1"));
}

TEST_F(Host, AComparisonWithNoCorrectReplicaFails) {
  EXPECT_THAT(first_failure(run(R"(replicas = 16
                  fault = [{kind = 'crash', replica = 15}]
                  expect.memory = [{replica = 15, address = 0, words = [0]}])")),
              HasSubstr("there is nothing to compare"));
}

TEST_F(Host, ABundleOutlivesTheFilesThatItsScenarioReadAndKeepsItsPowerUp) {
  create("in0.bin", "same");
  create("in1.bin", "some");
  Scenario failing = scenario(R"(
      power_up = "zero"
      memory = [{address = 8, file = "in{replica}.bin"}]
      expect.memory = [{address = 8, file = "in0.bin"}])");
  failing.cluster.bundle = folder / "bundle";
  const DescribedDesign core = design();
  Result result = ubft::run(failing, {}, core);
  EXPECT_THAT(investigate(failing, result, core), HasSubstr("The replay was identical."));
  remove(folder / "in0.bin");
  remove(folder / "in1.bin");
  rename(folder / "bundle", folder / "moved");

  const Scenario again = Scenario::read(folder / "moved/resolved.toml");
  EXPECT_EQ(again.cluster.power_up, PowerUp::kZero);
  EXPECT_THAT(first_failure(result), HasSubstr("replica 1: byte 1 of the block"));
  EXPECT_EQ(first_failure(ubft::run(again, {}, core)), first_failure(result));
}

TEST_F(Host, EveryKeyComesBackFromItsFile) {
  create("a \"b\".bin", "x");
  const Scenario first = scenario(R"(
      run_for = 900
      power_up = "one"
      axi = {reorder = true, writes_at_b = true}
      arguments = {len = [4, 8], bug = 2}
      memory = [{address = "inbox", offset = 3, file = 'a "b".bin'}]
      save = [{replica = 1, address = 16, size = 4, file = "out.bin"}]
      expect.memory = [{address = 0, words = [1]}, {address = 8, size = 8}])");
  const Scenario second = Scenario::parse(first.to_brief_toml());
  EXPECT_EQ(second.to_toml(), first.to_toml());
  EXPECT_EQ(std::tuple(second.run_for, second.cluster.power_up, second.cluster.axi),
            std::tuple(900U, PowerUp::kOne, AxiHabits{.reorder = true, .writes_at_b = true}));
  EXPECT_EQ(second.cluster.arguments.at(1).value.at(1), 8);
  const MemoryBlock& block = second.cluster.memory.at(0);
  EXPECT_EQ(std::tie(block.base, block.address, block.file),
            std::tuple("inbox", 3U, folder / "a \"b\".bin"));
  EXPECT_EQ(std::pair(second.saves.size(), second.expect.memory.size()), std::pair(1UL, 2UL));
}

TEST_F(Host, TheSearchKeepsWhatTheCoreNeedsAndUsesEveryHabitOfMemory) {
  const Scenario base =
      scenario("arguments.len = [8, 4]\nexpect.memory = [{address = 0, size = 4}]");
  const DescribedDesign core = design();
  std::set<std::string_view> habits;
  for (std::uint64_t seed = 1; seed <= 12; ++seed) {
    const Scenario generated = generate_scenario(seed, core.traits(), base);
    for (const auto& [name, member] : kAxiHabits) {
      if (generated.cluster.axi.*member) habits.insert(name);
    }
    EXPECT_EQ(generated.expect.memory.size(), 1);
    const Result result = ubft::run(generated, {}, core);
    EXPECT_EQ(first_failure(result), "") << seed;
    EXPECT_EQ(result.network.bytes, 24) << seed;
  }
  EXPECT_EQ(habits.size(), kAxiHabits.size());
}

TEST_F(Host, BadInputIsRefusedWithFileLineAndCause) {
  replace("top =", "region = [{name = 'all', base = 0, size = 0x4000, peers = 'write'}]\ntop =");
  create("empty.bin", "");
  create("words.hex", "00ff");
  create("in0.bin", "x");
  resize_file(create("huge.bin", ""), MemoryBlock::kLargest + 1);
  std::string report;
  for (const std::string text : {
           "run_for = 0",
           "run_for = '1us'\nmax_time = '2us'",
           "power_up = 'zeros'",
           "axi.reorders = true",
           "arguments.lem = 4",
           "arguments.len = [4]",
           "arguments.len = -1",
           "memory = [{address = 0}]",
           "memory = [{words = [1]}]",
           "memory = [{address = 0, words = []}]",
           "memory = [{address = 'inbx', words = [1]}]",
           "memory = [{address = 'all', offset = 0x3ffe, words = [1]}]",
           "memory = [{address = 0, file = 'in{replica}.bin'}]",
           "memory = [{address = 0, file = 'empty.bin'}]",
           "memory = [{address = 0, file = 'words.hex'}]",
           "memory = [{address = 0, file = 'huge.bin'}]",
           "save = [{address = 0, size = 4, file = 'out.bin'}]",
           "save = [{address = 0, size = '1GiB', file = 'out{replica}.bin'}]",
           "save = [{address = 0x4000, size = 4, file = 'out{replica}.bin'}]",
           "expect.memory = [{address = 0}]",
           "expect.memory = [{address = 0, size = 4, replica = 1}]",
           "expect.memory = [{address = 0x5000, words = [0]}]",
       }) {
    report += quote(text) + "\n  " + complaint([&] { run(text); }) + '\n';
  }
  const std::string prefix = folder / "";
  while (report.find(prefix) != std::string::npos) report.erase(report.find(prefix), prefix.size());
  expect_golden("bad_hosts.txt", report);
}

}  // namespace
}  // namespace ubft
