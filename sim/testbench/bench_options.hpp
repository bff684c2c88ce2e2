#pragma once

#include <string>
#include <vector>

#include "sim/kernel/verilator_session.hpp"

namespace ubft {

struct ClockPin {
  std::string name;
  Picoseconds period = Clock().period;
};

struct ResetPin {
  std::string name;
  bool active_low = false;
};

/// Cycles are those of the first clock.
struct BenchOptions {
  std::uint64_t seed = 1;
  PowerUp power_up = PowerUp::kRandom;
  /// If empty, every one-bit input that is named like a clock, or like a reset.
  std::vector<ClockPin> clocks;
  std::vector<ResetPin> resets;
  /// The design has none, or the test drives them itself.
  bool no_clock = false;
  bool no_reset = false;
  Cycle reset_cycles = 4;   // of the slowest clock
  Cycle timeout = 100'000;  // for each wait
  /// How many cycles of the slowest clock the design runs on after the test, to show a beat too
  /// many.
  Cycle quiet_period = 100;
  /// An .fst or .vcd file to write as the test runs, whether or not it fails.
  std::string waves;
};

}  // namespace ubft
