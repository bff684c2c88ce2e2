#pragma once

#include <memory>
#include <optional>

#include "models/base/files.hpp"
#include "models/base/time.hpp"

class VerilatedFstC;

namespace ubft {

/// Internal. One waveform file for every core of a cluster: FST or VCD, by its extension.
///
/// A model is verilated for one format only, so a VCD is converted from an FST by fst2vcd.
class Waves {
 public:
  explicit Waves(const std::filesystem::path& file);
  Waves(const Waves&) = delete;
  Waves& operator=(const Waves&) = delete;
  ~Waves();

  /// Cores attach themselves to this before open().
  [[nodiscard]] VerilatedFstC& tracer() { return *tracer_; }
  void open();
  void dump(Picoseconds time);
  void finish();

 private:
  OutputFile file_;
  std::optional<OutputFile> unconverted_;
  std::unique_ptr<VerilatedFstC> tracer_;
};

}  // namespace ubft
