// A stack in the model's place: the example's, and the same with one fault each.
#include <gmock/gmock.h>

#include "examples/own-stack/plain_stack.hpp"
#include "tests/models/roce_fixture.hpp"
#include "tests/support/failures.hpp"
#include "tests/support/user_input.hpp"

namespace ubft {
namespace {

using testing::ElementsAre;
using Buffer = std::vector<std::uint8_t>;
using Write = std::function<void(StackPort&, std::uint64_t, Bytes)>;

/// Stands between the example and its port, and makes its writes to memory.
class Tampered : public PlainStack, private StackPort {
 public:
  Tampered(const StackSetup& setup, Write write, std::vector<int>& reconnected)
      : PlainStack(setup), write_(std::move(write)), reconnected_(&reconnected) {}

  bool step(StackPort& port) override {
    port_ = &port;
    return PlainStack::step(*this);
  }
  void reconnect(int peer) override { reconnected_->push_back(peer); }

 private:
  [[nodiscard]] Cycle now() const override { return port_->now(); }
  std::optional<Meta> take_request() override { return port_->take_request(); }
  std::optional<DataBeat> take_data() override { return port_->take_data(); }
  bool give_status(const Status& status) override { return port_->give_status(status); }
  void read_memory(std::uint64_t at, MutableBytes into) override { port_->read_memory(at, into); }
  void write_memory(std::uint64_t at, Bytes bytes) override { write_(*port_, at, bytes); }
  [[nodiscard]] bool can_send() const override { return port_->can_send(); }
  void send(int peer, Bytes packet) override { port_->send(peer, packet); }
  std::optional<Arrival> receive() override { return port_->receive(); }

  Write write_;
  std::vector<int>* reconnected_;
  StackPort* port_ = nullptr;
};

class OwnStack : public RoceFixture {
 protected:
  OwnStack() {
    profile.timeout = 20 * kMicrosecond;
    own_stack = [this](const StackSetup& setup) {
      setups.push_back(setup);
      return std::make_unique<Tampered>(setup, write, reconnected);
    };
  }

  Names after_a_write() {
    stream_write({0, 1}, kRemote, Buffer(100, 7));
    settle();
    return fired(*context);
  }

  Write write = &StackPort::write_memory;
  std::vector<StackSetup> setups;
  std::vector<int> reconnected;
};

TEST_F(OwnStack, CarriesEachKindOfRequestAndReportsItsLanding) {
  memory(0).write(kLocal, Buffer(3000, 1));
  memory(2).write(kRemote, Buffer(2500, 2));
  request({0, 1}, Meta::kWrite, kLocal, kRemote + 0x1000, 3000);
  request({0, 2, 1}, Meta::kRead, kLocal + 0x1000, kRemote, 2500);
  EXPECT_EQ(after_a_write(), Names{});
  ASSERT_EQ(landed.size(), 3);
  EXPECT_EQ(network().counters().bytes, 5600);
  EXPECT_GT(landed.front().time, profile.base_latency);
  std::array<std::uint8_t, 2> edge{};
  memory(0).read(kLocal + 0x1000 + 2499, edge);
  EXPECT_THAT(edge, ElementsAre(2, 0));
}

TEST_F(OwnStack, BothEndsAgreeOnEachConnection) {
  network();
  ASSERT_EQ(setups[0].connections.size(), 4);
  for (const StackSetup& setup : setups) {
    for (const Connection& near : setup.connections) {
      const std::vector<Connection>& far = setups[static_cast<std::size_t>(near.peer)].connections;
      const auto same = std::ranges::find(far, near.peer_qpn, &Connection::qpn);
      ASSERT_NE(same, far.end());
      EXPECT_EQ(std::pair(same->peer, same->peer_qpn), std::pair(setup.node, near.qpn));
    }
  }
}

TEST_F(OwnStack, IsNotBlamedForALostPacketAndIsToldWhenTheFaultHeals) {
  faults.push_back({.from = 0, .until = 5 * kMicrosecond});
  EXPECT_EQ(after_a_write(), Names{});
  EXPECT_EQ(dropped.size(), 1);
  EXPECT_THAT(reconnected, ElementsAre(1, 0));
}

TEST_F(OwnStack, IsToldWhenAnEventHealsTheFault) {
  const Moment end = Moment::open();
  faults.push_back({.from = 0, .triggers = {.span = Span{0, end}}});
  EXPECT_EQ(after_a_write(), Names{});
  EXPECT_TRUE(reconnected.empty());
  end.set(network().now());
  network().review_reconnections();
  settle();
  EXPECT_THAT(reconnected, ElementsAre(1, 0));
}

TEST_F(OwnStack, CannotRunWithTornWrites) {
  profile.torn_probability = 0.1;
  EXPECT_TRUE(refuses([&] { network(); }, "only the model"));
}

TEST_F(OwnStack, AWriteToTheWrongPlaceIsStrayAndItsRequestNeverLands) {
  write = [](StackPort& port, std::uint64_t at, Bytes bytes) { port.write_memory(at + 64, bytes); };
  EXPECT_EQ(after_a_write(), (Names{"stack.stray_access", "stack.request_lands"}));
}

TEST_F(OwnStack, AWritePastTheMemoryIsStrayToo) {
  write = [](StackPort& port, std::uint64_t at, Bytes bytes) {
    port.write_memory(at, bytes);
    port.write_memory(Memory::kAddressSpace, bytes);
  };
  EXPECT_EQ(after_a_write(), Names{"stack.stray_access"});
}

TEST_F(OwnStack, AWriteThatIsCutShortFails) {
  write = [](StackPort& port, std::uint64_t at, Bytes it) { port.write_memory(at, it.first(64)); };
  EXPECT_EQ(after_a_write(), Names{"stack.request_lands"});
}

TEST_F(OwnStack, OtherBytesThanWereSentFail) {
  write = [](StackPort& port, std::uint64_t at, Bytes it) {
    port.write_memory(at, Buffer(it.size(), 8));
  };
  EXPECT_EQ(after_a_write(), Names{"stack.data_matches"});
  EXPECT_EQ(checks_in({"stack."}).size(), 3) << "a new check needs a planted fault";
}

}  // namespace
}  // namespace ubft
