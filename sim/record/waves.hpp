#pragma once

#include <memory>
#include <optional>

#include "models/base/time.hpp"
#include "models/io/files.hpp"
#include "sim/kernel/design.hpp"

namespace ubft {

/// Internal. One waveform file for every core of a cluster: FST or VCD, by its extension.
///
/// A model is verilated for one format only, so a VCD is converted from an FST by fst2vcd.
class Waves {
 public:
  Waves(const std::filesystem::path& file, Window window, Clock clock);
  Waves(const Waves&) = delete;
  Waves& operator=(const Waves&) = delete;
  ~Waves();

  /// Adds the next replica, with its ports as ports.sv names them. Call it before open().
  void add(Core& core, int node, VerilatedContext& context);
  void open();
  /// Does nothing outside the window.
  void dump(Picoseconds time);
  /// Throws EnvironmentError if the file is not whole.
  void finish();

 private:
  struct Probe;

  [[nodiscard]] const std::filesystem::path& fst() const {
    return (scratch_ ? *scratch_ : file_).draft();
  }
  void write(Picoseconds time);

  std::filesystem::path name_;
  Window window_;
  Clock clock_;
  Picoseconds now_ = 0;
  bool is_empty_ = true;
  OutputFile file_;
  std::optional<OutputFile> scratch_;  // never committed
  std::vector<std::unique_ptr<Probe>> probes_;
  std::unique_ptr<VerilatedFstC> tracer_;
};

}  // namespace ubft
