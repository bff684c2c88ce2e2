#pragma once

#include <gmock/gmock.h>

#include "sim/scenario/run.hpp"
#include "tests/support/user_input.hpp"

namespace ubft {

/// Runs scenarios with and without skipping.
class BothWays : public InFolder {
 protected:
  struct Comparison {
    std::string differences;  // empty if there are none
    Result skipping;

    [[nodiscard]] double share_skipped() const {
      return static_cast<double>(skipping.skipped_cycles) / static_cast<double>(skipping.cycles);
    }
  };

  Comparison compare(Scenario scenario, const CoreDesign& design = linked_design(),
                     bool log_memory = false) {
    const auto run_one_way = [&](bool skips, const char* log) {
      scenario.cluster.skip_idle = skips;
      return run(scenario, {.log = folder / log, .log_memory = log_memory}, design);
    };
    const Result plain = run_one_way(false, "plain.jsonl");
    Comparison comparison{.skipping = run_one_way(true, "skipping.jsonl")};
    const auto expect_same = [&](const char* what, auto of) {
      if (of(plain) != of(comparison.skipping)) comparison.differences += fmt::format("{}; ", what);
    };
    EXPECT_EQ(plain.skipped_cycles, 0);
    expect_same("digest", [](const Result& it) { return it.digest; });
    expect_same("cycles", [](const Result& it) { return it.cycles; });
    expect_same("handshakes", [](const Result& it) { return it.handshakes; });
    expect_same("failures", [](const Result& it) { return describe(it.failures); });
    expect_same("warnings", [](const Result& it) { return it.warnings; });
    expect_same("last progress", [](const Result& it) { return it.progress_stopped_at; });
    expect_same("waived", [](const Result& it) {
      return it.waived.empty() ? 0 : it.waived.front().times_broken;
    });
    constexpr std::size_t kLargestLog = std::size_t{1} << 32;
    if (!plain.skipped && read_file(folder / "plain.jsonl", kLargestLog) !=
                              read_file(folder / "skipping.jsonl", kLargestLog)) {
      comparison.differences += "log; ";
    }
    return comparison;
  }
};

}  // namespace ubft
