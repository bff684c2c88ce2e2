// Whole simulators of kernels that are shaped like real ones, as their users run them.
#include <gmock/gmock.h>

#include "tests/support/shell.hpp"

namespace ubft {
namespace {

using testing::HasSubstr;

class Kernel : public Shell {
 protected:
  Kernel() {
    copy(UBFT_TESTS_DIR "/kernels/narrow/leader_proposes.toml", folder);
    copy(UBFT_TESTS_DIR "/../examples/accounts/scenarios", folder);
  }
};

TEST_F(Kernel, ANarrowOneIsToldWhatToWaiveAndThenPasses) {
  const Outcome first = run("narrow-sim run");
  EXPECT_EQ(first.code, 1);
  EXPECT_THAT(first.out, HasSubstr("meta.keep_and_last at cycle"));
  EXPECT_THAT(first.out, HasSubstr("the real stack, Vitis_RoCE, ignores both"));

  const Outcome second = run(R"(
      narrow-sim run | grep -A2 -F '[[waive]]' >>leader_proposes.toml
      narrow-sim run leader_proposes.toml --log run.jsonl --chart round.svg && narrow-sim log run.jsonl)");
  EXPECT_EQ(second.code, 0) << second.out << second.err;
  EXPECT_THAT(second.out, HasSubstr("decision.k_rises, decision.k_once, decision.no_gaps: "
                                    "decisions have no `k`"));
  EXPECT_THAT(second.out, HasSubstr("op=1 qpn=1 laddr=0x0 raddr=0x128 len=8 keep=0x0 last=false"));
  EXPECT_THAT(second.out, HasSubstr("2  remoteUpdate      m=9 k=2"));
  EXPECT_EQ(run("narrow-sim replay run.jsonl").code, 0);
}

TEST_F(Kernel, AccountsConvergeOnFourAndEightNodes) {
  const Outcome outcome = run("accounts-sim regress four_nodes.toml eight_nodes.toml --seeds 3");
  EXPECT_THAT(outcome.out, HasSubstr("6 passed, 0 failed"));
  EXPECT_THAT(run("accounts-sim fuzz --seeds 1..10").out, HasSubstr("10 passed, 0 failed"));
}

TEST_F(Kernel, ABugInTheAccountsIsNamed) {
  const Outcome outcome = run("mutant-accounts run eight_nodes.toml");
  EXPECT_EQ(outcome.code, 1);
  EXPECT_THAT(outcome.out,
              testing::ContainsRegex("expect.memory at cycle [0-9]+, replica 7: byte 0 "
                                     "of the block, at 0x2000, is 0x08 here, but 0x07"));
  EXPECT_THAT(outcome.out, HasSubstr("The replay was identical."));
}

TEST_F(Kernel, OneThatOnlyDoesRdmaGetsEveryRecording) {
  const Outcome outcome = run(R"(set -e
      accounts-sim run --log run.jsonl --log-memory --waves run.vcd --pcap run.pcap --timeline run.json --ports
      accounts-sim replay run.jsonl
      python3 -m json.tool run.json >/dev/null
      tshark -r run.pcap -Y 'infiniband.reth.dmalen == 16' | wc -l)");
  EXPECT_EQ(outcome.code, 0) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("24 writes and 0 reads moved 384 bytes"));
  EXPECT_THAT(outcome.out, HasSubstr("3  permission_switch"));
  EXPECT_THAT(outcome.out, testing::EndsWith("\n24\n"));
  EXPECT_THAT(contents("run.vcd"), HasSubstr("permission_switch_TDATA"));
}

TEST_F(Kernel, ASaveNeverReplacesAnInput) {
  create("in.bin", "precious");
  create("run.toml", R"(replicas = 4
      memory = [{address = "operations", file = "in.bin"}]
      save = [{replica = 0, address = "balances", size = 4, file = "in.bin"}])");
  EXPECT_EQ(run("accounts-sim run run.toml").code, 2);
  EXPECT_EQ(contents("in.bin"), "precious");

  create("profile.toml", "mtu = 1024");
  create("run.toml", R"(profile = "profile.toml"
      save = [{replica = 0, address = "balances", size = 4, file = "profile.toml"}])");
  EXPECT_THAT(run("accounts-sim run run.toml").err, HasSubstr("cannot also be an output"));
}

TEST_F(Kernel, ALogTravelsWithTheFilesThatItLoadedAndNeverReplacesThem) {
  create("in.bin", "precious");
  create("run.toml", R"(replicas = 4
      memory = [{address = "operations", file = "in.bin"}])");
  const Outcome outcome = run(R"(set -e
      mkdir there
      accounts-sim run run.toml --log run.jsonl
      mv run.jsonl in.bin there
      accounts-sim replay there/run.jsonl)");
  EXPECT_EQ(outcome.code, 0) << outcome.out << outcome.err;
  EXPECT_EQ(run("accounts-sim replay there/run.jsonl --log there/in.bin").code, 2);
  EXPECT_EQ(contents("there/in.bin"), "precious");
}

TEST_F(Kernel, ARunCannotEndWithinReset) {
  create("run.toml", "replicas = 4\nrun_for = 8");
  EXPECT_THAT(run("accounts-sim run run.toml").err, HasSubstr("longer than reset"));
}

TEST_F(Kernel, ASizeThatACoreLacksIsSkippedButAnEvenOneIsNoFaultTolerantCluster) {
  create("four.toml", "seed = 2\nreplicas = 4");
  create("nine.toml", "replicas = 9");
  EXPECT_EQ(run("narrow-sim run four.toml").code, 77);
  EXPECT_EQ(run("ubft-sim run nine.toml").code, 77);
  for (const std::string command : {"run", "regress nine.toml"}) {
    const Outcome outcome = run("ubft-sim " + command + " four.toml");
    EXPECT_EQ(outcome.code, 2);
    EXPECT_EQ(outcome.err,
              "error: four.toml:2: `replicas` cannot be 4: a cluster of 2f+1 is never even\n");
  }
}

}  // namespace
}  // namespace ubft
