#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <string>

#include "models/base/error.hpp"
#include "models/io/files.hpp"
#include "models/io/scratch_folder.hpp"

namespace ubft {

/// The text of the InputError that `action` throws.
template <typename Action>
std::string complaint(Action action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "(accepted)";
}

/// Whether `action` throws an InputError whose message contains `part`.
template <typename Action>
testing::AssertionResult refuses(Action action, std::string_view part) {
  const std::string message = complaint(action);
  return testing::AssertionResult(message.find(part) != std::string::npos)
         << "wanted '" << part << "' in: " << message;
}

/// Gives each test an empty folder of its own.
class InFolder : public testing::Test {
 protected:
  std::filesystem::path create(std::string_view name, std::string_view text) {
    std::ofstream(folder / name, std::ios::binary) << text;
    return folder / name;
  }

  [[nodiscard]] std::string contents(const std::filesystem::path& file) const {
    return read_file(folder / file, 1 << 26);
  }

  const ScratchFolder scratch;
  const std::filesystem::path folder = scratch.path();
};

}  // namespace ubft
