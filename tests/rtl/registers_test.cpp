#include <Vregisters.h>

#include <functional>

#include "tests/rtl/unit_test.hpp"

namespace ubft::unit {
namespace {

/// Replica 2, which takes messages of replica 0 through three memory nodes. Replica 1 is the other
/// receiver.
class RtlRegisters : public UnitTest<Vregisters, 2> {
 protected:
  static constexpr Cycle kCoolDown = 1000;
  static constexpr Id kFirstNode = 3;

  struct Node {
    LineStore memory;
    Cycle write_delay = 1;
    Cycle read_delay = 1;
    std::vector<std::pair<Cycle, std::uint64_t>> register_writes;  // when, and where
  };

  RtlRegisters() {
    dut.cool_down_i = kCoolDown;
    dut.certified_i = rank_of(0, 4);
    dut.logged_i = slot(20);
  }

  /// Of one of replica 0's two broadcasts.
  static std::uint64_t register_of(Id owner, const Statement& message) {
    const unsigned broadcast = message.purpose == Purpose::kModel ? 1 : 0;
    return line::kRegisters + (broadcast * 3 + owner) * line::kRegisterBytes;
  }

  bool passes(const Statement& ours) {
    scratchpad.write(kWork, signed_by({0}, ours));
    return call({.node = 0});
  }

  /// Replica 1's write has reached only two nodes, and lies in the given half.
  void leave_for_us(const Record& theirs, unsigned half) {
    for (Node& node : nodes) node.memory.clear();
    const std::uint64_t address = register_of(1, theirs[0].statement) + half * line::kRecordBytes;
    nodes[1].memory.write(address, theirs);
    nodes[2].memory.write(address, theirs);
  }

  bool passes_beside(const Record& theirs, const Statement& ours) {
    leave_for_us(theirs, 0);
    const bool beside_first_half = passes(ours);
    leave_for_us(theirs, 1);
    EXPECT_EQ(passes(ours), beside_first_half) << "the halves count alike";
    return beside_first_half;
  }

  void after(Cycle delay, std::function<void()> event) {
    events_.emplace(bench.now() + delay, std::move(event));
  }

  std::array<Node, 3> nodes;

 private:
  void drive() override {
    while (!events_.empty() && events_.begin()->first <= bench.now()) {
      events_.extract(events_.begin()).mapped()();
    }
  }

  bool perform_other(const Op& op) override {
    Node& node = nodes.at(op.node - kFirstNode);
    const std::uint64_t copy = 0x102'0000 + op.node * 0x2000U;  // as in ubft_map_pkg
    const Record record = scratchpad.record(op.place);
    const auto read = [&](std::uint64_t to, std::uint64_t from, unsigned lines) {
      after(node.read_delay, [=, this, &node] { memory.copy(to, node.memory, from, lines); });
    };
    if (op.code == Code::kWriteLine) {
      after(node.write_delay, [=, &node] { node.memory[op.operand] = record[0]; });
    } else if (op.code == Code::kWriteRecord) {
      node.register_writes.emplace_back(bench.now(), op.operand);
      after(node.write_delay, [=, &node] { node.memory.write(op.operand, record); });
    } else if (op.code == Code::kReadReceipts) {
      read(copy + 0x1c00, op.operand, 2);
    } else if (op.code == Code::kReadRegisters) {
      read(copy, op.operand, 3 * 2 * kRecordLines);
    } else {
      EXPECT_EQ(op.code, Code::kMark);
      read(op.operand, 0x40'0000, 1);  // the line of zeros
    }
    return random.chance(0.5);
  }

  std::multimap<Cycle, std::function<void()>> events_;
};

TEST_F(RtlRegisters, StopsAtAConflictingMessageThatTheSenderHasSigned) {
  const Statement question = prefix(0, 10);  // R18
  EXPECT_FALSE(passes_beside(signed_by({0}, rival(question)), question));
  EXPECT_FALSE(passes_beside(signed_by({0}, rival(prefix(0, 5))), question));
  EXPECT_FALSE(passes_beside(signed_by({0}, prefix(0, 21)), question)) << "past our locks";
  EXPECT_FALSE(passes_beside(signed_by({0}, prefix(3, 10)), question));
  EXPECT_TRUE(passes_beside(signed_by({0}, prefix(0, 20)), question)) << "our locks hold it";
  EXPECT_TRUE(passes_beside(signed_by({0}, rival(prefix(0, 4))), question)) << "it is outranked";
  EXPECT_TRUE(passes_beside(forged(0, signed_by({0}, rival(question))), question));

  const Statement opening = prefix(3, 10);  // R44
  EXPECT_FALSE(passes_beside(signed_by({0}, prefix(3, 9)), opening));
  EXPECT_TRUE(passes_beside(signed_by({0}, opening), opening));
  EXPECT_TRUE(passes_beside(signed_by({0}, rival(question)), opening));

  const Statement commit = model(0, 5, 0, question);  // R29
  EXPECT_FALSE(passes_beside(signed_by({0}, rival(commit)), commit));
  EXPECT_FALSE(passes_beside(signed_by({0}, model(0, 6, 1, question)), commit));
  EXPECT_TRUE(passes_beside(signed_by({0}, commit), commit));
  EXPECT_TRUE(passes_beside(signed_by({0}, model(0, 4, 0, prefix(0, 5))), commit));
}

TEST_F(RtlRegisters, TrustsNoReadThatPassedItsWrite) {  // R32
  for (Node& node : nodes) node.write_delay = kCoolDown / 2;
  // Replica 1 writes and reads before our write lands, so only we can find the conflict.
  after(kCoolDown / 2, [&] { leave_for_us(signed_by({0}, rival(prefix(0, 10))), 0); });
  EXPECT_FALSE(passes(prefix(0, 10)));
  leave_for_us(signed_by({0}, prefix(0, 10)), 0);
  EXPECT_TRUE(passes(prefix(0, 10))) << "it reads again until its write is in place";
}

TEST_F(RtlRegisters, NeedsTwoNodesToAnswerWithinTheCoolDown) {  // R33
  nodes[0].read_delay = kCoolDown;
  nodes[1].read_delay = kCoolDown / 2;
  EXPECT_TRUE(passes(prefix(0, 10)));
  nodes[1].read_delay = kCoolDown;
  EXPECT_FALSE(passes(prefix(0, 11)));

  // With slow memory, a look at a marker starts in time and ends after the late answer.
  load_cycles = kCoolDown * 2 / 5;
  nodes[0].read_delay = 1;
  nodes[2].read_delay = kCoolDown;
  EXPECT_FALSE(passes(prefix(0, 12)));
}

TEST_F(RtlRegisters, WritesEachHalfInTurnACoolDownApartAndNeverAfterARestart) {  // R34, R46
  const std::uint64_t ours = register_of(2, prefix(0, 10));
  ASSERT_TRUE(passes(prefix(0, 10)));
  ASSERT_TRUE(passes(prefix(0, 11)));
  const auto& writes = nodes[0].register_writes;
  ASSERT_EQ(writes.size(), 2U);
  EXPECT_GE(writes[1].first - writes[0].first, kCoolDown);
  EXPECT_EQ((std::set{writes[0].second, writes[1].second}),
            (std::set{ours, ours + line::kRecordBytes}));
  EXPECT_EQ(nodes[0].memory.record(writes[1].second), signed_by({0}, prefix(0, 11)));

  dut.restarted_i = 1;
  EXPECT_FALSE(passes(prefix(0, 12)));
  EXPECT_EQ(writes.size(), 2U);
}

}  // namespace
}  // namespace ubft::unit
