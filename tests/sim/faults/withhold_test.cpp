// Nodes that keep back their responses to reads.
#include <fmt/format.h>

#include "models/faults/plan.hpp"
#include "tests/models/roce_fixture.hpp"
#include "tests/sim/faults/quick.hpp"

namespace ubft {
namespace {

class Withholding : public RoceFixture {
 protected:
  static constexpr std::array<std::uint8_t, 1> kOld{7};
  static constexpr std::array<std::uint8_t, 1> kNew{8};

  /// Node 1 withholds from node 0. Both others read from it, and it writes to node 0.
  void start(NodeFault fault) {
    fault.kind = NodeFault::Kind::kWithhold;
    fault.node = 1;
    fault.peers = 0b001;
    faults = FaultPlan({&fault, 1}, {}, kNodes, kNodes).links;
    profile.timeout = 100 * kMicrosecond;
    memory(1).write(kRemote, kOld);
    for (const int reader : {0, 2}) request({reader, 1, 1}, Meta::kRead, kLocal, kRemote, 1);
    stream_write({1, 0}, kRemote, kOld);
    run_for(10 * kMicrosecond);
    memory(1).write(kRemote, kNew);
    EXPECT_EQ(byte_at(0, kLocal), 0);
    EXPECT_EQ(byte_at(0, kRemote), kOld[0]);
    EXPECT_EQ(byte_at(2, kLocal), kOld[0]);
  }

  std::uint8_t byte_at(int node, std::uint64_t address) {
    std::uint8_t byte = 0;
    memory(node).read(address, {&byte, 1});
    return byte;
  }
};

TEST_F(Withholding, AResponseComesAfterTheDelayWithWhatWasRead) {
  start({.delay = 20 * kMicrosecond});
  settle();
  EXPECT_EQ(byte_at(0, kLocal), kOld[0]);
  EXPECT_GT(landed.back().time, 20 * kMicrosecond);
}

TEST_F(Withholding, WithoutADelayItComesWhenTheFaultHeals) {
  start({.until = 30 * kMicrosecond});
  settle();
  EXPECT_EQ(byte_at(0, kLocal), kOld[0]);
  EXPECT_EQ(landed.back().time, 30 * kMicrosecond);
}

TEST_F(Withholding, OrNeverIfTheFaultNeverHeals) {
  profile.retries = 0;
  start({});
  settle();
  EXPECT_EQ(byte_at(0, kLocal), 0);
  EXPECT_EQ(dropped.size(), 1);
}

TEST(WithholdingMemoryNodes, TheSlowPathWaitsForTwoOfThemButNotForOne) {
  const auto latency = [](std::string_view second) {
    const Result result = run_to_pass(quick(fmt::format(R"(
        load = [{{replica = 0, count = 1}}]
        core.view_timeout = "1ms"
        fault = [{{kind = "crash", replica = 2}}, {{kind = "withhold", memory_node = 0, until = "100us"}}, {}])",
                                                        second)));
    EXPECT_THAT(result.warnings, testing::IsEmpty());
    return result.latency_us.value().max;
  };
  EXPECT_LT(latency(""), 100);
  EXPECT_GT(latency("{kind = 'withhold', memory_node = 1, until = '100us'}"), 100);
}

}  // namespace
}  // namespace ubft
