// Captures, as tshark and scapy read them.
#include "sim/record/capture.hpp"

#include <gtest/gtest.h>

#include "models/roce/network.hpp"
#include "sim/sweep/transfer.hpp"
#include "tests/support/shell.hpp"

namespace ubft {
namespace {

class Captured : public Shell {
 protected:
  /// The distinct values of a field among the frames that match.
  std::string distinct(const std::string& field, const std::string& filter = "frame") {
    const Outcome outcome =
        run(fmt::format("set -o pipefail; tshark -n -r run.pcap -o ip.check_checksum:TRUE -Y '{}' "
                        "-T fields -e {} | sort -nu | xargs",
                        filter, field));
    EXPECT_EQ(outcome.code, 0) << outcome.err;
    return outcome.out;
  }

  void expect_dissected() {
    EXPECT_EQ(distinct("frame.number",
                       "_ws.malformed || _ws.expert.severity >= warning || !infiniband.bth || "
                       "ip.checksum.status != 1"),
              "\n");
  }

  /// How many frames there are, and how many have an ICRC that scapy does not compute.
  std::string frames_and_bad_icrcs() {
    // Debian's scapy belongs to Debian's Python, which need not be first on the PATH.
    const Outcome outcome = run(R"(/usr/bin/python3 - <<END
from scapy.contrib.roce import BTH
from scapy.utils import rdpcap
frames = rdpcap("run.pcap")
print(len(frames), sum(f[BTH].compute_icrc(None) != f.original[-4:] for f in frames))
END)");
    EXPECT_EQ(outcome.code, 0) << outcome.err;
    return outcome.out;
  }

  /// Writes and reads of one packet and of several, with padding.
  NetworkCounters capture_transfers(const LinkFault& fault) {
    Capture capture(folder / "run.pcap", 2);
    Profile profile = Profile::load("generic-100g");
    profile.mtu = 256;
    Context context;
    RoceNetwork network(context, profile, open_pair(profile), {fault});
    network.tap([&](const roce::Departure& sent) { capture.on_departure(sent); });
    network.stack(0).memory().write(4096, Payload::ones().bytes);
    for (const std::uint32_t len : {1, 62, 256, 999}) {
      network.stack(0).post(Meta{Meta::kWrite, 0, 4096, 0x1234'5678'9a00, len});
      network.stack(0).post(Meta{Meta::kRead, 0, 8192, 0x1234'5678'9a00, len});
    }
    network.advance_to(kMillisecond);
    capture.finish();
    return network.counters();
  }
};

TEST_F(Captured, ARunDissectsAndHasTheRightIcrcs) {
  const Outcome outcome = run("ubft-sim run --pcap run.pcap | awk '/^network/ {print $2, 0}'");
  ASSERT_NE(outcome.out, "");
  expect_dissected();
  EXPECT_EQ(frames_and_bad_icrcs(), outcome.out);
}

TEST_F(Captured, EveryOpcodeDissectsWithItsFields) {
  const NetworkCounters counters =
      capture_transfers({.from = 0, .at = 1, .until = 10 * kNanosecond});
  expect_dissected();
  EXPECT_EQ(distinct("infiniband.bth.opcode"), "6 7 8 10 12 13 14 15 16 17\n");
  EXPECT_EQ(distinct("infiniband.aeth.syndrome"), "31 96\n");
  EXPECT_EQ(distinct("infiniband.reth.dmalen"), "1 62 256 999\n");
  EXPECT_EQ(distinct("infiniband.reth.va", "infiniband.reth"), "0x0000123456789a00\n");
  EXPECT_EQ(distinct("infiniband.bth.padcnt"), "0 1 2 3\n");
  EXPECT_EQ(frames_and_bad_icrcs(), fmt::format("{} 0\n", counters.packets));
}

TEST_F(Captured, ExactlyTheCorruptedFramesHaveAWrongIcrc) {
  const NetworkCounters counters =
      capture_transfers({.kind = LinkFault::Kind::kCorruption, .probability = 0.2});
  ASSERT_GT(counters.lost, 0);
  EXPECT_EQ(frames_and_bad_icrcs(), fmt::format("{} {}\n", counters.packets, counters.lost));
}

TEST_F(Captured, AFullDiskIsReported) { EXPECT_EQ(run("ubft-sim run --pcap /dev/full").code, 3); }

}  // namespace
}  // namespace ubft
