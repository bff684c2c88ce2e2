// No command loses a file of the user's, or its own reports.
#include <gmock/gmock.h>

#include "tests/support/shell.hpp"

namespace ubft {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class UsersFiles : public Shell {
 protected:
  static constexpr std::string_view kFails =
      "load = [{replica = 0, count = 1}]\nexpect.decisions = 2\n";

  UsersFiles() {
    create("good.toml", "load = [{replica = 0, count = 1}]");
    create("bad.toml", kFails);
  }

  /// Sends the signal once the command has set up its handler, which is bit `number` of the mask.
  Outcome signalled(const std::string& command, int number, const char* mask = "SigCgt") {
    return run(fmt::format(R"(set -m; {} &
        until (( 0x$(awk '/^{}/ {{print $2}}' /proc/$!/status) >> {} & 1 )); do sleep 0.01; done
        sleep 0.2; kill -{} $!; wait $!)",
                           command, mask, number - 1, number));
  }
};

TEST_F(UsersFiles, NoOutputReplacesTheProfileInUse) {
  create("p.toml", "mtu = 1024");
  create("s.toml", fmt::format("profile = 'p.toml'\n{}", kFails));
  create("s.csv", "cycle,from,to,op,len\n0,0,1,read,64");
  ASSERT_EQ(run("ln -s p.toml link.toml").code, 0);
  for (const std::string command :
       {"run s.toml --json", "regress s.toml --junit", "shrink s.toml --out",
        "sweep rdma --profile p.toml --csv", "sweep consensus --profile p.toml --csv",
        "fuzz --seeds 1 --profile p.toml --json", "rdma s.csv --profile p.toml --json"}) {
    for (const char* name : {" p.toml", " link.toml"})
      EXPECT_EQ(run("ubft-sim " + command + name).code, 2) << command << name;
  }
  EXPECT_EQ(contents("p.toml"), "mtu = 1024");
}

TEST_F(UsersFiles, WhatTheShellHasOpenedIsWrittenInPlace) {
  for (const char* output : {"--json /dev/stdout >>ci.log", "--log /dev/fd/3 3>>ci.log",
                             "--pcap /dev/stderr 2>>ci.log", "--json ci.log >>ci.log"}) {
    create("ci.log", "earlier\n");
    EXPECT_EQ(run(fmt::format("ubft-sim run good.toml {}", output)).code, 0) << output;
    EXPECT_THAT(contents("ci.log"), StartsWith("earlier\n")) << output;
    EXPECT_GT(contents("ci.log").size(), 500) << output;
  }
  EXPECT_THAT(run("ubft-sim run good.toml --json /dev/stdout").out, HasSubstr("PASS\n{\n"));
}

TEST_F(UsersFiles, ABundleReplacesOnlyABundle) {
  create("transactions.txt", "mine");
  const Outcome outcome = run("ubft-sim run bad.toml --out .");
  EXPECT_EQ(outcome.code, 2);
  EXPECT_THAT(outcome.err, HasSubstr("transactions.txt: a bundle would overwrite it"));
  EXPECT_EQ(contents("transactions.txt"), "mine");
  for (int again = 0; again < 2; ++again) EXPECT_EQ(run("ubft-sim run bad.toml --out b").code, 1);
}

TEST_F(UsersFiles, AnEditedScenarioInABundleStaysAsItIs) {
  run("ubft-sim run bad.toml --out b");
  EXPECT_THAT(run("ubft-sim run b/resolved.toml").out, HasSubstr("are in b\n"));
  run("echo '# my note' >>b/resolved.toml");
  const std::string edited = contents("b/resolved.toml");
  EXPECT_THAT(run("ubft-sim run b/resolved.toml").out, HasSubstr("are in b/rerun\n"));
  EXPECT_EQ(contents("b/resolved.toml"), edited);
}

TEST_F(UsersFiles, ScenariosWithDifferentNamesGetDifferentBundles) {
  for (const char* name : {"\u0430\u0431.toml", "\u0432\u0433.toml", "a+b.toml", "a&b.toml"}) {
    create(name, kFails);
    run(fmt::format("ubft-sim run '{}'", name));
  }
  EXPECT_EQ(run("ls waves | wc -l").out, "4\n");
}

TEST_F(UsersFiles, AClosedPipeCostsNoReport) {
  for (const char* command :
       {"run good.toml --json", "regress good.toml --json", "sweep rdma --max-size 1K --csv"}) {
    // The reader has gone before the command starts.
    const Outcome outcome = run(fmt::format(
        "rm -f out; exec 3> >(true); wait $!; ubft-sim {} out >&3 && test -s out", command));
    EXPECT_EQ(outcome.code, 0) << command << outcome.err;
  }
}

TEST_F(UsersFiles, NorDoesAHangUp) {
  EXPECT_EQ(signalled("ubft-sim regress good.toml --seeds 50000 --json r.json", SIGHUP).code,
            128 + SIGHUP);
  EXPECT_THAT(contents("r.json"), HasSubstr("incomplete"));
  EXPECT_EQ(
      signalled("ubft-sim sweep rdma --max-size 64 --count 1000000 --csv c.csv", SIGHUP, "SigIgn")
          .code,
      0);
  EXPECT_THAT(contents("c.csv"), StartsWith("bytes,"));
}

TEST_F(UsersFiles, CtrlCEndsABatchOfASweep) {
  const Outcome outcome = signalled(
      "ubft-sim sweep rdma --min-size 4M --max-size 4M --count 1000000 --csv c.csv", SIGINT);
  EXPECT_EQ(outcome.code, 128 + SIGINT);
  EXPECT_EQ(run("ls c.csv*").out, "");
}

TEST_F(UsersFiles, ADiskThatIsAlreadyFullIsSaidToBe) {
  for (const char* command : {"good.toml --waves w.fst", "bad.toml"}) {
    const Outcome outcome =
        run(fmt::format("set -o pipefail; (ulimit -f 0; ubft-sim run {} 2>&1) | cat", command));
    EXPECT_EQ(outcome.code, 3) << command;
    EXPECT_THAT(outcome.out, HasSubstr("is the disk full?")) << command;
  }
}

TEST_F(UsersFiles, DevInstallsNoPackageWhoseProgramIsThereAndRemovesNone) {
  run(R"(mkdir bin; cd bin; echo 'exit 0' >gnuplot; echo 'exit 1' >dpkg-query; echo '"$@"' >sudo
         echo 'echo "$@" >>asked; [ "$1" = update ]' >apt-get; sed -i '1i #!/bin/sh' *; chmod +x *)");
  EXPECT_EQ(run("PATH=$PWD/bin:$PATH " UBFT_TESTS_DIR "/../dev build").code, 3);
  EXPECT_THAT(contents("asked"), testing::ContainsRegex("--no-remove .* libfmt-dev"));
  EXPECT_THAT(contents("asked"), testing::Not(HasSubstr("gnuplot")));
}

#ifndef __SANITIZE_ADDRESS__  // which cannot start under such a limit
TEST_F(UsersFiles, RunningOutOfMemoryIsSaidInWords) {
  for (const char* command : {"sweep rdma --profile generic-100g --min-size 1G --count 1",
                              "run good.toml --waves w.fst"}) {
    const Outcome outcome = run(fmt::format("ulimit -v 150000; ubft-sim {}", command));
    EXPECT_EQ(outcome.code, 3) << command;
    EXPECT_THAT(outcome.err, HasSubstr("out of memory")) << command;
  }
}
#endif

}  // namespace
}  // namespace ubft
