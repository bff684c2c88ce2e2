#pragma once

#include "sim/kernel/wave_file.hpp"
#include "sim/testbench/any_bench.hpp"
#include "sim/testbench/bench_clocks.hpp"

namespace ubft {

/// Internal. One copy of a design, with its clocks and any waves. Every input starts at 0, except
/// for clock enables.
class ClockedModel {
 public:
  ClockedModel(const BenchDesign& design, const BenchOptions& options);
  ClockedModel(const ClockedModel&) = delete;
  ClockedModel& operator=(const ClockedModel&) = delete;
  ~ClockedModel();

  [[nodiscard]] Model& model() const { return *model_; }
  [[nodiscard]] const BenchClocks& clocks() const { return clocks_; }

  /// Evaluates the design, at the clocks' next edges or between edges.
  void eval(bool at_edges);
  void judge_assertions(bool on);
  void report_to(const Scope& scope) { session_.report_to(scope); }
  /// Completes the waves, if there are any.
  void finish_waves();

 private:
  VerilatorSession session_;
  std::unique_ptr<Model> model_;
  BenchClocks clocks_;
  std::optional<WaveFile> waves_;
  Picoseconds next_dump_ = 0;
};

}  // namespace ubft
