#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "models/base/time.hpp"
#include "models/io/files.hpp"

class VerilatedFstC;

namespace ubft {

/// Internal. A waveform file: FST or VCD, by its extension.
///
/// A model is verilated for one format only, so a VCD is converted from an FST by fst2vcd.
class WaveFile {
 public:
  explicit WaveFile(const std::filesystem::path& file);
  WaveFile(const WaveFile&) = delete;
  WaveFile& operator=(const WaveFile&) = delete;
  ~WaveFile();

  void open(const std::function<void(VerilatedFstC&)>& attach_models);
  /// Each time must be later than the one before.
  void dump(Picoseconds time);
  /// Throws EnvironmentError if the file is not whole.
  void finish();

 private:
  [[nodiscard]] const std::filesystem::path& fst() const {
    return (scratch_ ? *scratch_ : file_).draft();
  }

  std::filesystem::path name_;
  OutputFile file_;
  std::optional<OutputFile> scratch_;  // never committed
  std::unique_ptr<VerilatedFstC> tracer_;
};

}  // namespace ubft
