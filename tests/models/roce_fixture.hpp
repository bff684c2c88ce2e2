#pragma once

#include <gtest/gtest.h>

#include <deque>
#include <memory>

#include "models/roce/network.hpp"
#include "models/roce/topology.hpp"
#include "tests/models/buffers.hpp"

namespace ubft {

/// Three RoCE stacks, each under a stand-in for its core that moves a word per port and cycle.
/// The network is built on first use, so a test first sets `profile`, `regions` and `faults`.
class RoceFixture : public testing::Test {
 protected:
  static constexpr int kNodes = 3;
  static constexpr Region kOpen{.size = 1 << 20, .writers = ~0U, .readers = ~0U};
  static constexpr std::uint64_t kLocal = 0x1'0000;
  static constexpr std::uint64_t kRemote = 0x8'0000;

  struct Core {
    std::deque<Meta> requests;  // not yet taken by the stack
    std::deque<Payload> data;
    std::vector<Status> statuses;
    bool drains_status = true;
  };

  struct Route {
    int from;
    int to;
    int channel = 0;
  };

  /// The default profile's limits, on a stack that has none of its habits.
  static Profile conforming() {
    Profile profile = Profile::load();
    profile.pipeline = {};
    profile.rules = {};
    profile.request_interval = 56 * kNanosecond;
    profile.fetch_latency = 128 * kNanosecond;
    profile.request_queue = 16;
    profile.data_queue = 32;
    profile.send_queue = 512;
    profile.max_reads = 256;
    profile.status = StatusBeats::kCompletions;
    return profile;
  }

  RoceNetwork& network() {
    if (network_ == nullptr) {
      network_ = std::make_unique<RoceNetwork>(*context, profile, regions, faults,
                                               usual_queue_pairs(kNodes, 2), Rewiring(), own_stack);
      network_->subscribe([this](const RdmaEvent& event) {
        (event.dropped_because.empty() ? landed : dropped).push_back(event);
      });
    }
    return *network_;
  }
  Memory& memory(int node) { return network().stack(node).memory(); }
  Core& core(int node) { return cores_.at(static_cast<std::size_t>(node)); }

  void request(Route route, std::uint8_t op, std::uint64_t laddr, std::uint64_t raddr,
               std::size_t len) {
    core(route.from)
        .requests.push_back({op, queue_pair_number(kNodes, route.from, route.to, route.channel),
                             laddr, raddr, static_cast<std::uint32_t>(len)});
  }

  /// Pads the last beat with bytes that must not land.
  void send_data(int node, Bytes bytes) {
    for (std::size_t sent = 0; sent < bytes.size(); sent += Payload::kBytes) {
      Payload& beat = core(node).data.emplace_back(Payload::ones());
      std::copy_n(&bytes[sent], std::min(Payload::kBytes, bytes.size() - sent), beat.bytes.begin());
    }
  }

  void stream_write(Route route, std::uint64_t raddr, Bytes bytes) {
    request(route, Meta::kWrite, 0, raddr, bytes.size());
    send_data(route.from, bytes);
  }

  /// Runs one cycle. False if nothing moved and nothing was under way.
  bool step() {
    bool busy = network().next_event() != kNever;
    for (int node = 0; node < kNodes; ++node) busy |= exchange(core(node), network().stack(node));
    network().advance_to(network().now() + profile.clock.period);
    context->next_cycle();
    return busy;
  }

  void run_for(Picoseconds time) {
    for (Cycle left = profile.clock.cycles_in(time); left > 0; --left) step();
  }

  void settle() {
    const Picoseconds limit = network().now() + kMillisecond;
    while (step()) ASSERT_LT(network().now(), limit) << "the network never falls quiet";
  }

  /// The status of each of a node's completions, as they came.
  std::vector<int> completions(int node) {
    std::vector<int> found;
    for (const Status& status : core(node).statuses) {
      if (status.kind == Status::kCompletion) found.push_back(status.status);
    }
    return found;
  }

  std::unique_ptr<Context> context = std::make_unique<Context>();
  std::vector<LinkFault> faults;
  Profile profile = conforming();
  std::vector<std::vector<Region>> regions{kNodes, {kOpen}};
  StackMaker own_stack;
  std::vector<RdmaEvent> landed;
  std::vector<RdmaEvent> dropped;

 private:
  static bool exchange(Core& core, RoceStack& stack) {
    const auto offer = [&](auto& words, bool taken) {
      if (words.empty() || !taken) return false;
      stack.post(words.front());
      words.pop_front();
      return true;
    };
    const bool request_moves = offer(core.requests, stack.takes_request());
    const bool data_moves = offer(core.data, stack.takes_data());
    const bool status_moves = core.drains_status && stack.has_status();
    if (status_moves) core.statuses.push_back(stack.take_status());
    return request_moves || data_moves || status_moves;
  }

  std::array<Core, kNodes> cores_;
  std::unique_ptr<RoceNetwork> network_;
};

}  // namespace ubft
