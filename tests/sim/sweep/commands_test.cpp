#include <gtest/gtest.h>

#include "tests/support/golden.hpp"
#include "tests/support/shell.hpp"

namespace ubft {
namespace {

using Sweep = Shell;

TEST_F(Sweep, PrintsTablesComparisonsAndRefusals) {
  create("board.csv", "bytes,latency_us,notes\n64,1.4\n128,9\n8192,1\n");
  expect_golden(
      "sweeps.txt",
      transcript({
          "ubft-sim sweep rdma --profile hermon --max-size 512 --inline 128 --csv own.csv",
          "cat own.csv",
          R"(ubft-sim sweep rdma --profile hermon --max-size 512 --inline 128 --against own.csv --tolerance 0 | tail -2)",
          "ubft-sim sweep rdma --profile hermon --max-size 128 --against board.csv --tolerance 8%",
          "ubft-sim sweep rdma --max-size 32 --against board.csv >/dev/null",
          "ubft-sim sweep rdma --profile coyote --min-size 134217729 --csv own.csv",
          "ubft-sim sweep rdma --max-size 8MiB",
          "ubft-sim sweep rdma --min-size 6",
          "ubft-sim sweep rdma --profile hermon --inline 401",
          R"(echo memory_bytes = 8192 >tiny.toml; ubft-sim sweep rdma --profile tiny.toml --max-size 8K)",
          "echo 'timeout = 1' >hasty.toml; ubft-sim sweep rdma --profile hasty.toml >/dev/null",
          "ubft-sim sweep rdma --min-size 1MB",
          "ubft-sim sweep rdma --max-size 3GiB",
          "ubft-sim sweep rdma --min-size 128 --max-size 64",
          "ubft-sim sweep rdma --count 0",
          "ubft-sim sweep rdma --mtu 1500",
          "ubft-sim sweep rdma --op send",
          "ubft-sim sweep rdma --profile coyot",
          "ubft-sim sweep rdma --plot own.pdf",
          "PATH= $(type -p ubft-sim) sweep rdma --plot own.svg",
          "ubft-sim sweep consensus --replicas 4",
          "ubft-sim sweep consensus --against board.csv",
          "ubft-sim sweep rmda",
          "wc -l *",
      }));
}

TEST_F(Sweep, ASlowerCurveFailsTheGateOnTheCommittedOne) {
  create("slower.toml", "base_latency = '2.1us'\nrequest_interval = '56ns'");
  const Outcome outcome =
      run("ubft-sim sweep consensus --profile slower.toml --replicas 3 --only-worse --tolerance 1 "
          "--csv slower.csv --against '" UBFT_TESTS_DIR "/../docs/curves/consensus.csv'");
  EXPECT_EQ(outcome.code, 1);
  EXPECT_NE(outcome.out.find("replicas=3 in_flight=1: latency_p50_us is"), std::string::npos);
  EXPECT_TRUE(
      contents("slower.csv")
          .starts_with("replicas,in_flight,decisions_per_s,latency_p50_us,latency_p99_us\n3,1,"));
}

TEST_F(Sweep, APlotOverlaysThePublishedPoints) {
  const Outcome outcome =
      run("for type in svg png; do ubft-sim sweep rdma --profile coyote --max-size 1K --plot "
          "p.$type; done");
  EXPECT_EQ(outcome.err, "");
  EXPECT_NE(contents("p.svg").find(">hardware<"), std::string::npos);
  EXPECT_TRUE(contents("p.png").starts_with("\x89PNG"));
}

TEST_F(Sweep, FileNamesStayTextInAPlot) {
  const Outcome outcome = run(R"(
      name=$'a_b\'`touch made`@x <i>\n!touch made'
      printf 'bytes,latency_us\n64,1.02' >"$name.csv"
      echo mtu = 4096 >"$name.toml"
      ubft-sim sweep rdma --max-size 64 --profile "$name.toml" --against "$name.csv" --plot '|touch made #.svg')");
  EXPECT_EQ(outcome.code, 0) << outcome.err;
  EXPECT_FALSE(std::filesystem::exists(folder / "made"));
  EXPECT_NE(contents("|touch made #.svg").find("a_b'`touch made`@x &lt;i> !touch made.csv"),
            std::string::npos);
}

}  // namespace
}  // namespace ubft
