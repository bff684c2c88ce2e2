// Each habit trips a master that assumes too much, and none trips a master that keeps the rules.
#include <gtest/gtest.h>

#include <map>

#include "tests/sim/bus/axi_bench.hpp"
#include "tests/support/failures.hpp"

namespace ubft {
namespace {

void queue_write(AxiBench& bench, const AxiBurst& burst) {
  bench.aw.push_back(burst);
  bench.w.insert(bench.w.end(), burst.len, {.data = kOnlyBeat.data, .strobe = 0xf});
  bench.w.push_back(kOnlyBeat);
}

/// Bursts with the IDs 0 to 15, in that order, in both directions.
void run_sixteen_ids(AxiBench& bench, std::uint8_t len) {
  for (std::uint32_t id = 0; id < 16; ++id) {
    bench.ar.push_back({.id = id, .len = len, .size = 2});
    queue_write(bench, bench.ar.back());
  }
  bench.run(200 + 20 * len);
  ASSERT_EQ(bench.r.size(), 16 * (len + 1));
  ASSERT_EQ(bench.b.size(), 16);
}

TEST(AxiHabits, AwWaitsForWHangsAMasterThatWaitsForAwready) {
  for (const bool on : {false, true}) {
    AxiBench bench({.habits = {.aw_waits_for_w = on}});
    bench.aw = {{.size = 2}};
    bench.run();
    if (bench.aw.empty()) bench.w = {kOnlyBeat};
    bench.run();
    EXPECT_EQ(bench.b.empty(), on);
  }
}

TEST(AxiHabits, AwWaitsForTheDataOfItsOwnBurst) {
  AxiBench bench({.stalls = {{.wait_for_valid = true}}, .habits = {.aw_waits_for_w = true}});
  queue_write(bench, {.len = 3, .size = 2});
  bench.aw.push_back({.size = 2});
  bench.run();
  EXPECT_EQ(bench.aw.size(), 1);
  bench.w = {kOnlyBeat};
  bench.run();
  EXPECT_EQ(bench.b.size(), 2);
}

TEST(AxiHabits, ReorderTripsAMasterThatExpectsAnswersInOrder) {
  for (const bool on : {false, true}) {
    for (const std::uint8_t len : {std::uint8_t{0}, std::uint8_t{63}}) {
      AxiBench bench({.habits = {.reorder = on}});
      run_sixteen_ids(bench, len);
      std::erase_if(bench.r, [](const Answer& beat) { return !beat.last; });
      EXPECT_NE(std::ranges::is_sorted(bench.r, {}, &Answer::id), on);
      EXPECT_NE(std::ranges::is_sorted(bench.b, {}, &Answer::id), on);
    }
  }
}

TEST(AxiHabits, ReorderTripsAMasterThatExpectsABurstInOnePiece) {
  for (const bool on : {false, true}) {
    AxiBench bench({.habits = {.reorder = on}});
    run_sixteen_ids(bench, 3);
    const auto breaks_in = [](const Answer& beat, const Answer& next) {
      return !beat.last && beat.id != next.id;
    };
    EXPECT_EQ(std::ranges::adjacent_find(bench.r, breaks_in) != bench.r.end(), on);
  }
}

TEST(AxiHabits, ReorderFollowsTheSeed) {
  const auto order = [](std::uint64_t seed) {
    AxiBench bench({.habits = {.reorder = true}}, 4, seed);
    run_sixteen_ids(bench, 0);
    return std::pair(each(bench.r, &Answer::id), each(bench.b, &Answer::id));
  };
  EXPECT_EQ(order(1), order(1));
  EXPECT_NE(order(1).first, order(2).first);
  EXPECT_NE(order(1).second, order(2).second);
}

TEST(AxiHabits, ReorderStarvesNoId) {
  for (std::uint32_t rare = 0; rare < 3; ++rare) {
    AxiBench bench({.habits = {.reorder = true}});
    for (std::uint32_t i = 0; i < 300; ++i) {
      if (i < 3 || i % 3 != rare) bench.ar.push_back({.id = i % 3, .len = 7});
    }
    bench.run(200);
    EXPECT_EQ(std::ranges::count(bench.r, rare, &Answer::id), 8);
  }
}

TEST(AxiHabits, LateReadsTripAMasterThatOverwritesWhatItIsStillReading) {
  for (const bool on : {false, true}) {
    AxiBench bench({.habits = {.late_reads = on}});
    bench.ar = {{.size = 2}};
    bench.run(2);
    queue_write(bench, {.size = 2});
    bench.run();
    EXPECT_EQ(bench.r.at(0).data, on ? (Buffer{1, 2, 3, 4}) : Buffer(4));
  }
}

TEST(AxiHabits, ALateBeatIsReadWhenItIsOfferedAndThenHolds) {
  AxiBench bench({.habits = {.late_reads = true}});
  bench.wires.m_rready = 0;
  bench.ar = {{.len = 1, .size = 2}};
  bench.run();
  bench.memory.write(0, Buffer(8, 1));
  bench.wires.m_rready = 1;
  bench.run();
  EXPECT_EQ(each(bench.r, &Answer::data), (std::vector{Buffer(4), Buffer(4, 1)}));
}

TEST(AxiHabits, WritesAtBTripAMasterThatReadsBackBeforeB) {
  for (const bool on : {false, true}) {
    AxiBench bench({.habits = {.writes_at_b = on}});
    queue_write(bench, {.size = 2});
    bench.run(2);
    bench.ar = {{.size = 2}};
    bench.run();
    EXPECT_EQ(bench.r.at(0).data, on ? Buffer(4) : (Buffer{1, 2, 3, 4}));
  }
}

TEST(AxiHabits, AHeldBurstLandsWhenItsOwnResponseIsOffered) {
  AxiBench bench({.habits = {.writes_at_b = true}});
  bench.wires.m_bready = 0;
  queue_write(bench, {.len = 1, .size = 2});
  queue_write(bench, {.address = 8, .size = 2});
  for (; bench.wires.m_bvalid == 0 && bench.context.now() < 100; bench.run(1)) {
    ASSERT_EQ(bench.memory.bytes_allocated(), 0);
  }
  EXPECT_EQ(contents(bench.memory, 0, 12), (Buffer{1, 2, 3, 4, 1, 2, 3, 4, 0, 0, 0, 0}));
}

TEST(AxiHabits, AFailedBurstStillChangesAndShowsNothing) {
  AxiBench bench({.habits = {.late_reads = true, .writes_at_b = true}});
  read_and_write(bench, {1}, AxiBench::kRegionBytes);
  bench.run();
  EXPECT_NE(bench.r.at(0).data, Buffer(4));
  EXPECT_EQ(bench.b.at(0).response, AxiResponse::kDecodeError);
  EXPECT_EQ(bench.memory.bytes_allocated(), 0);
}

/// Writes random bursts, each to a place of its own, and reads each back once its B has come. W
/// leads AW, comes with it or follows it, and the master stalls R and B.
class LegalMaster {
 public:
  static constexpr std::size_t kBursts = 24;

  LegalMaster(const AxiMemoryOptions& options, std::uint64_t seed)
      : random_(seed, "master"), bench_(options, kBusBytes, seed) {
    bench_.memory.write(0, image_);
    for (std::size_t i = 0; i < kBursts; ++i) plan_write(i * kPlaceBytes);
  }

  void expect_right_data() {
    while (bursts_read_ < kBursts && bench_.context.now() < 5000) step();
    EXPECT_EQ(bursts_read_, kBursts);
    EXPECT_EQ(contents(bench_.memory, 0, image_.size()), image_);
    EXPECT_EQ(fired(bench_.context), Names{});
  }

 private:
  static constexpr std::size_t kBusBytes = 4;
  static constexpr std::size_t kPlaceBytes = 128;

  struct Expected {
    std::uint64_t address;
    std::size_t length;
    bool last;
  };

  std::uint8_t below(std::uint64_t bound) {
    return static_cast<std::uint8_t>(random_.below(bound));
  }

  static Expected beat_of(const AxiBurst& burst, unsigned beat) {
    const std::uint64_t address = burst.address_of(beat);
    return {address, burst.beat_bytes() - address % burst.beat_bytes(), beat == burst.len};
  }

  void plan_write(std::uint64_t place) {
    const AxiBurst burst{place + below(8), below(4), below(20), below(3)};
    addresses_.push_back(burst);
    writes_[burst.id].push_back(burst);
    for (unsigned index = 0; index < burst.beats(); ++index) {
      const auto [address, length, last] = beat_of(burst, index);
      AxiWriteBeat& beat = beats_.emplace_back(AxiWriteBeat{.last = last});
      for (std::uint64_t at = address; at < address + length; ++at) {
        if (random_.chance(0.2)) continue;
        beat.strobe |= 1U << at % kBusBytes;
        image_[at] = beat.data.bytes[at % kBusBytes] = below(256);
      }
    }
  }

  template <typename Word>
  void release(std::deque<Word>& from, std::deque<Word>& to, double probability) {
    if (from.empty() || !random_.chance(probability)) return;
    to.push_back(from.front());
    from.pop_front();
  }

  void step() {
    release(addresses_, bench_.aw, 0.07);
    release(beats_, bench_.w, 0.7);
    bench_.wires.m_rready = below(4) == 0 ? 0 : 1;
    bench_.wires.m_bready = below(2);
    bench_.run(1);
    for (const Answer& response : std::exchange(bench_.b, {})) read_back(response.id);
    for (const Answer& beat : std::exchange(bench_.r, {})) compare(beat);
  }

  void read_back(std::uint64_t id) {
    ASSERT_FALSE(writes_[id].empty());
    AxiBurst& burst = bench_.ar.emplace_back(writes_[id].front());
    writes_[id].pop_front();
    burst.id = below(4);
    for (unsigned i = 0; i < burst.beats(); ++i) reads_[burst.id].push_back(beat_of(burst, i));
  }

  void compare(const Answer& beat) {
    ASSERT_FALSE(reads_[beat.id].empty());
    const auto [address, length, last] = reads_[beat.id].front();
    reads_[beat.id].pop_front();
    EXPECT_EQ(copy_of(Bytes(beat.data).subspan(address % kBusBytes, length)),
              copy_of(Bytes(image_).subspan(address, length)));
    EXPECT_EQ(beat.last, last);
    if (last) ++bursts_read_;
  }

  Random random_;
  AxiBench bench_;
  Buffer image_ = seeded_bytes(kBursts * kPlaceBytes);
  std::deque<AxiBurst> addresses_;  // not yet released to the bench
  std::deque<AxiWriteBeat> beats_;
  std::map<std::uint64_t, std::deque<AxiBurst>> writes_;  // by ID, until answered
  std::map<std::uint64_t, std::deque<Expected>> reads_;
  std::size_t bursts_read_ = 0;
};

TEST(AxiHabits, ALegalMasterGetsRightDataUnderEveryMixOfHabitsAndStalls) {
  const std::vector<std::vector<StallRule>> stalls{
      {}, {{.probability = 0.4}}, {{.wait_for_valid = true}}, {{.pattern = "1111100"}}};
  std::uint64_t seed = 0;
  for (unsigned mix = 0; mix < 16; ++mix) {
    const AxiHabits habits{has_bit(mix, 0), has_bit(mix, 1), has_bit(mix, 2), has_bit(mix, 3)};
    for (const std::vector<StallRule>& rules : stalls) {
      for (const auto& [latency, outstanding] : {std::pair{1U, 2U}, std::pair{32U, 64U}}) {
        SCOPED_TRACE(fmt::format("habits {:04b}, seed {}", mix, ++seed));
        LegalMaster({latency, 0, outstanding, rules, habits}, seed).expect_right_data();
      }
    }
  }
}

}  // namespace
}  // namespace ubft
