#pragma once

#include <gmock/gmock.h>

#include "models/io/files.hpp"
#include "sim/kernel/described_design.hpp"
#include "sim/scenario/run.hpp"
#include "tests/support/failures.hpp"
#include "tests/support/user_input.hpp"

namespace ubft {

void add_oddities_native(std::vector<ModelMaker>& makers);

/// Runs oddities.sv, with pieces of its description replaced.
class Oddities : public InFolder {
 protected:
  void replace(std::string_view piece, std::string_view replacement) {
    description_.replace(description_.find(piece), piece.size(), replacement);
  }

  [[nodiscard]] DescribedDesign design() const {
    std::vector<ModelMaker> makers;
    add_oddities_native(makers);
    return {description_, "core.toml", makers};
  }

  /// Of two replicas, unless the text says otherwise.
  Scenario scenario(const std::string& text) {
    const char* size = text.starts_with("replicas") ? "" : "replicas = 2\n";
    return Scenario::parse(size + text, folder / "run.toml");
  }

  Result run(const std::string& text, const Recording& recording = {}) {
    return ubft::run(scenario(text), recording, design());
  }

  static std::string first_failure(const Result& result) {
    return result.failures.empty() ? "" : describe(result.failures.front());
  }

  /// The bytes of one of the kernel's three writes.
  static std::string write_of(std::size_t length, int number) {
    std::string bytes(length, '\0');
    std::ranges::generate(bytes, [byte = number]() mutable { return static_cast<char>(byte++); });
    return bytes;
  }

 private:
  std::string description_ = read_file(UBFT_TESTS_DIR "/kernels/oddities.toml", 1 << 20);
};

}  // namespace ubft
