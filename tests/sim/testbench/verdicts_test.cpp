// What fails a test on a bench, and the waves that the failure leaves.
#include <Vpuppet.h>
#include <Vslice.h>
#include <Vtwo_clocks.h>
#include <Vtwo_lanes.h>
#include <Vwhole_frames.h>
#include <gtest/gtest-spi.h>

#include "models/io/files.hpp"
#include "models/io/program.hpp"
#include "tests/sim/testbench/on_a_bench.hpp"
#include "tests/support/failures.hpp"

namespace ubft {
namespace {

class BenchVerdicts : public OnABench {
 protected:
  /// Sends one packet through a buffer.
  template <typename Design>
  static std::string verdict_on(std::uint8_t mode, std::size_t length, const SinkOptions& sink = {},
                                const BenchOptions& options = {}) {
    return failure_of([&] {
      Bench<Design> bench(options);
      bench->mode = mode;
      const Packet packet = bench.random_packet(length);
      bench.source("s").send(packet);
      EXPECT_EQ(bench.sink("m", sink).receive().data, packet.data);
      bench.finish();
    });
  }

  static std::string as_text(const std::string& waves) {
    OutputFile text("text.vcd");
    run_program({"fst2vcd", "-f", std::filesystem::absolute(waves)}, "gtkwave", &text);
    text.commit();
    const std::string all = read_file("text.vcd", 1 << 20);
    return all.substr(all.find("$timescale"));  // past the date
  }

  /// The waves that a report names.
  static std::string waves_in(const std::string& report) {
    const std::size_t start = report.find("waves/");
    return as_text(report.substr(start, report.find(".fst") + 4 - start));
  }
};

TEST_F(BenchVerdicts, SoundBuffersPass) {
  EXPECT_EQ(verdict_on<Vslice>(0, 64, {.stall = 0.5, .flag_empty_beats = true}), "");
  EXPECT_EQ(verdict_on<Vwhole_frames>(0, 8, {.stall = 0.5}), "");
}

TEST_F(BenchVerdicts, ASidebandThatMovesInAStallFails) {
  EXPECT_THAT(verdict_on<Vslice>(1, 64, {.stall = 0.5}), StartsWith("axis.tuser_stable"));
}

TEST_F(BenchVerdicts, AnEmptyBeatFailsOnlyIfFlagged) {
  EXPECT_EQ(verdict_on<Vslice>(2, 8), "");
  EXPECT_THAT(verdict_on<Vslice>(2, 8, {.flag_empty_beats = true}),
              AllOf(StartsWith("bench.empty_beat"), HasSubstr("after 8 bytes")));
}

TEST_F(BenchVerdicts, AHangSaysWhatIsStuckAndSinceWhen) {
  EXPECT_EQ(verdict_on<Vwhole_frames>(0, 9, {}, {.timeout = 500}),
            "bench.timeout at cycle 504, m: no whole packet came within 500 cycles\n\n"
            "s has 1 packet not yet taken in full; the design last took a beat in cycle 12\n\n"
            "For waves, give ubft_verilate() the argument TRACE.\n");
}

TEST_F(BenchVerdicts, AValidThatFallsFails) {
  EXPECT_THAT(verdict_on<Vwhole_frames>(1, 9, {.wait_for_valid = true}),
              StartsWith("axis.tvalid_stable"));
}

TEST_F(BenchVerdicts, AStreamIsJudgedThoughTheTestNeverNamedIt) {
  Bench<Vtwo_lanes> bench;
  bench.sink("m[0]");
  EXPECT_THAT(failure_of([&] { bench.finish(); }),
              AllOf(StartsWith("axis.tdata_stable"), HasSubstr("m[1]")));
}

TEST_F(BenchVerdicts, ATestMayTakeSuchAStreamByHand) {
  Bench<Vtwo_lanes> bench;
  bench.sink("m[0]");
  bench->m_tready = 0b10;
  EXPECT_EQ(failure_of([&] { bench.finish(); }), "");
}

TEST_F(BenchVerdicts, WhatIsLeftOverFails) {
  const auto after = [](const std::function<void(Bench<Vslice>&)>& more) {
    Bench<Vslice> bench;
    bench.source("s").send(bench.random_packet(8));
    more(bench);
    return failure_of([&] { bench.finish(); });
  };
  EXPECT_THAT(
      after([](auto& bench) { bench.sink("m"); }),
      AllOf(StartsWith("bench.left_over"), HasSubstr("1 packet that the test has not received")));
  EXPECT_THAT(after([](auto& bench) { bench.sink("m").pause(); }),
              AllOf(HasSubstr("s: the test ends with 1 packet not yet taken"),
                    HasSubstr("m: the test ends with a beat that is offered")));
  EXPECT_THAT(after([](auto&) {}), HasSubstr("a stream that has no sink"));
  EXPECT_EQ(after([](auto& bench) { bench.waive("bench.left_over"); }), "");
}

TEST_F(BenchVerdicts, APacketWithoutItsEndIsLeftOver) {
  Bench<Vpuppet> bench;
  bench.sink("m");
  bench.run_for(1);
  bench->offers = 1;
  bench.run_for(3);
  bench->offers = 0;
  EXPECT_THAT(failure_of([&] { bench.finish(); }), HasSubstr("3 bytes and no TLAST"));
}

TEST_F(BenchVerdicts, TheEndOfTheTestFinishesTheBench) {
  const auto forgetful = [] {
    Bench<Vslice> bench;
    bench.source("s").send({{1}});
    bench.sink("m");
  };
  EXPECT_NONFATAL_FAILURE(forgetful(), "bench.left_over");
}

TEST_F(BenchVerdicts, AnAssertionFailsAndEndsTheBench) {
  Bench<Vpuppet> bench;
  bench.run_for(2);
  bench->forbidden = 1;
  EXPECT_THAT(failure_of([&] { bench.run_for(9); }),
              AllOf(StartsWith("rtl.assertion at cycle 6"), HasSubstr("is_allowed")));
  EXPECT_TRUE(refuses([&] { bench.run_for(1); }, "has ended"));
}

TEST_F(BenchVerdicts, InitialAndFinalBlocksAreHeard) {
  Bench<Vpuppet> first;
  first->misbuilt = 1;
  EXPECT_THAT(failure_of([&] { first.finish(); }), HasSubstr("is misbuilt"));
  Bench<Vpuppet> second;
  second->owes = 1;
  EXPECT_THAT(failure_of([&] { second.finish(); }), HasSubstr("owes_nothing"));
}

TEST_F(BenchVerdicts, AValidInResetGetsTheBenchsOwnAdvice) {
  Bench<Vpuppet> bench;
  bench->offers = 1;
  EXPECT_THAT(failure_of([&] { bench.reset(); }),
              AllOf(StartsWith("axis.tvalid_reset"), HasSubstr("PowerUp::kZero")));
  Bench<Vpuppet> later;
  later.run_for(1);
  later->offers = 1;
  EXPECT_THAT(failure_of([&] { later.reset(); }), HasSubstr("reset in mid-run"));
}

TEST_F(BenchVerdicts, EachCheckOfTheBenchHasAPlantedFaultAbove) {
  EXPECT_EQ(checks_in({"bench."}), (Names{"bench.empty_beat", "bench.left_over", "bench.timeout"}));
}

TEST_F(BenchVerdicts, ReplayedWavesAreThoseOfTheTestItself) {
  const std::string replayed = waves_in(verdict_on<Vslice>(1, 64, {.stall = 0.5}));
  EXPECT_THAT(replayed, HasSubstr(" owed ")) << "a signal inside the design";
  EXPECT_THAT(verdict_on<Vslice>(1, 64, {.stall = 0.5}, {.waves = "live.fst"}),
              HasSubstr("Waves: live.fst"));
  EXPECT_EQ(replayed, as_text("live.fst"));
}

TEST_F(BenchVerdicts, ReplayedWavesHoldForSeveralClocksAndPinsSetByHand) {
  const auto report_with = [](const std::string& waves) {
    Bench<Vtwo_clocks> bench({.clocks = {{"a_clk", 7000}, {"b_clk", 3001}}, .waves = waves});
    bench.sink("b", {.stall = 0.5});
    bench.after_each_edge([&] { ++bench->wide[0]; });
    bench.run_for(5);
    bench->clk_en = 0;
    bench.run_for(5);
    bench.reset();
    return failure_of([&] { bench.finish(); });
  };
  report_with("live.fst");
  EXPECT_EQ(waves_in(report_with("")), as_text("live.fst"));
}

TEST_F(BenchVerdicts, APassLeavesWavesOnlyIfAsked) {
  verdict_on<Vslice>(0, 8);
  EXPECT_TRUE(std::filesystem::is_empty("."));
  verdict_on<Vslice>(0, 8, {}, {.waves = "asked.vcd"});
  EXPECT_THAT(read_file("asked.vcd", 1 << 20), HasSubstr(" m_tvalid "));
  EXPECT_TRUE(refuses([] { Bench<Vpuppet> bench({.waves = "none.fst"}); }, "TRACE"));
}

TEST_F(BenchVerdicts, AFailureOfTheTestsOwnLeavesWavesToo) {
  const auto throws = [] {
    Bench<Vslice> bench({.quiet_period = 3});
    bench.finish();
    throw std::range_error("the test's own");
  };
  EXPECT_THROW(throws(), std::range_error);
  EXPECT_THAT(as_text("waves/BenchVerdicts.AFailureOfTheTestsOwnLeavesWavesToo.fst"),
              HasSubstr("\n#26000\n"));
}

TEST_F(BenchVerdicts, WavesThatCannotBeTrustedAreNotPassedOff) {
  const auto hang = [](bool strays, Cycle timeout) {
    Bench<Vtwo_clocks> bench({.timeout = timeout});
    bench->b_tready = 1;
    bench->strays = strays ? 1 : 0;
    return failure_of([&] { bench.run_until([] { return false; }); });
  };
  EXPECT_THAT(hang(false, 10), testing::EndsWith(".fst\n"));
  EXPECT_THAT(hang(true, 10), HasSubstr("ended with other outputs"));
  EXPECT_THAT(hang(false, 270'000), HasSubstr("too long to replay"));
}

}  // namespace
}  // namespace ubft
