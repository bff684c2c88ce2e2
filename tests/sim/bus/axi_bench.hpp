#pragma once

#include <deque>
#include <functional>

#include "sim/bus/axi_memory.hpp"
#include "sim/bus/axi_slave.hpp"
#include "tests/models/buffers.hpp"

namespace ubft {

/// Stands in for a verilated model with one AXI4 master, 4-bit IDs and 70-bit user pins.
struct AxiWires {
  using Data = std::array<std::uint8_t, 64>;
  using User = std::array<std::uint8_t, 9>;
  static constexpr unsigned kUserBits = 70;

  struct Sidebands {
    std::uint8_t lock, cache, prot, qos, region;
    User user;

    void bind(AxiPins::Address& pins) {
      pins.lock = {lock, 2};
      pins.cache = {cache, 4};
      pins.prot = {prot, 3};
      pins.qos = {qos, 4};
      pins.region = {region, 4};
      pins.user = {user, kUserBits};
    }
  };

  Wire m_arvalid, m_arready, m_awvalid, m_awready;
  Wire m_rvalid, m_rready, m_rlast, m_wvalid, m_wready, m_wlast, m_bvalid, m_bready;
  std::uint8_t m_arid, m_arlen, m_arsize, m_arburst, m_rid, m_rresp;
  std::uint8_t m_awid, m_awlen, m_awsize, m_awburst, m_bid, m_bresp;
  std::uint64_t m_araddr, m_awaddr, m_wstrb;
  Data m_rdata, m_wdata;
  Sidebands ar_sidebands, aw_sidebands;
  User ruser, wuser, buser;

  AxiPins pins(std::size_t bus_bytes) {
    AxiPins all = UBFT_AXI_PINS(*this, m, 4);
    all.r.data = all.r.data.first(bus_bytes);
    all.w.data = all.w.data.first(bus_bytes);
    ar_sidebands.bind(all.ar);
    aw_sidebands.bind(all.aw);
    all.r.user = {ruser, kUserBits};
    all.w.user = {wuser, kUserBits};
    all.b.user = {buser, kUserBits};
    return all;
  }
};

inline void offer(const AxiPins::Address& pins, const AxiBurst& burst) {
  *pins.valid = 1;
  pins.id.set(burst.id);
  pins.address.set(burst.address);
  drive_optional(pins.len, burst.len);
  drive_optional(pins.size, burst.size);
  drive_optional(pins.burst, static_cast<std::uint8_t>(burst.type));
  pins.lock.set(burst.lock);
  pins.cache.set(burst.cache);
  pins.prot.set(burst.prot);
  pins.qos.set(burst.qos);
  pins.region.set(burst.region);
  std::memcpy(pins.user.bytes.data(), &burst.user, sizeof(burst.user));
}

inline void offer(const AxiPins::Write& pins, const AxiWriteBeat& beat) {
  *pins.valid = 1;
  std::copy_n(beat.data.bytes.begin(), pins.data.size(), pins.data.begin());
  pins.strobe.set(beat.strobe);
  drive_optional(pins.last, beat.last ? 1 : 0);
  std::memcpy(pins.user.bytes.data(), &beat.user, sizeof(beat.user));
}

/// An AxiMemory under a master that plays from three queues, and notes the answers on its pins.
struct AxiBench {
  static constexpr std::uint64_t kRegionBytes = 0x2000;

  /// On R or B.
  struct Answer {
    Cycle cycle = 0;
    std::uint64_t id = 0;
    AxiResponse response = AxiResponse::kOkay;
    bool last = true;
    Buffer data;
  };

  /// Takes away the pins that the master lacks.
  using Strip = std::function<void(AxiPins&)>;

  explicit AxiBench(const AxiMemoryOptions& options = {}, std::size_t bus_bytes = 4,
                    std::uint64_t seed = 1, const Strip& strip = {})
      : context(seed),
        pins(wires.pins(bus_bytes)),
        slave(stripped(pins, strip), memory, Scope(context, "m_axi"), options) {
    wires.m_rready = wires.m_bready = 1;
  }

  static AxiPins stripped(AxiPins all, const Strip& strip) {
    if (strip) strip(all);
    return all;
  }

  /// One cycle, with the master's pins as they stand.
  AxiTransfers tick() {
    slave.drive();
    if (wires.m_rvalid != 0 && wires.m_rready != 0) {
      r.push_back({context.now(), wires.m_rid, AxiResponse{wires.m_rresp}, wires.m_rlast != 0,
                   copy_of(pins.r.data)});
    }
    if (wires.m_bvalid != 0 && wires.m_bready != 0) {
      b.push_back({context.now(), wires.m_bid, AxiResponse{wires.m_bresp}});
    }
    const AxiTransfers moved = slave.sample();
    if (moved.w != nullptr) reported_w.push_back(*moved.w);
    context.next_cycle();
    return moved;
  }

  /// The first words are offered in cycle 1, since valid must be low after reset.
  void run(Cycle cycles = 100) {
    const auto play = [&](const auto& channel, const auto& queue) {
      *channel.valid = 0;
      if (context.now() > 0 && !queue.empty()) offer(channel, queue.front());
    };
    const auto pop_if_taken = [](const auto& channel, auto& queue) {
      if (*channel.valid != 0 && *channel.ready != 0) queue.pop_front();
    };
    for (; cycles > 0; --cycles) {
      play(pins.ar, ar);
      play(pins.aw, aw);
      play(pins.w, w);
      tick();
      pop_if_taken(pins.ar, ar);
      pop_if_taken(pins.aw, aw);
      pop_if_taken(pins.w, w);
    }
  }

  /// A master with a synchronous reset: its valids fall at the first clock edge. The cycle after
  /// the reset is run too, since they must stay low in it.
  void reset(Cycle cycles = 3) {
    ar = aw = {};
    w = {};
    r = b = {};
    for (; cycles > 0; --cycles) {
      slave.sample_in_reset();
      wires.m_arvalid = wires.m_awvalid = wires.m_wvalid = 0;
      context.next_cycle();
    }
    tick();
  }

  Context context;
  Memory memory{2 * kRegionBytes, {{.size = kRegionBytes}}};
  AxiWires wires{};
  AxiPins pins;  // all of them, whichever the slave was given
  AxiMemory slave;
  std::deque<AxiBurst> ar, aw;
  std::deque<AxiWriteBeat> w;
  std::vector<Answer> r, b;
  std::vector<AxiWriteBeat> reported_w;
};

using Answer = AxiBench::Answer;
using Numbers = std::vector<std::uint64_t>;

template <typename Item, typename Value>
std::vector<Value> each(const std::vector<Item>& items, Value Item::*member) {
  std::vector<Value> values;
  values.reserve(items.size());
  for (const Item& item : items) values.push_back(item.*member);
  return values;
}

inline constexpr AxiWriteBeat kOnlyBeat{.data = {{1, 2, 3, 4}}, .strobe = 0xf, .last = true};

/// Queues a one-beat read and a one-beat write for each ID.
inline void read_and_write(AxiBench& bench, const Numbers& ids, std::uint64_t address = 0) {
  for (const std::uint64_t id : ids) {
    const AxiBurst burst{.address = address, .id = static_cast<std::uint32_t>(id), .size = 2};
    bench.ar.push_back(burst);
    bench.aw.push_back(burst);
    bench.w.push_back(kOnlyBeat);
  }
}

}  // namespace ubft
