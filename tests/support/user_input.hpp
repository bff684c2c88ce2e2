#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

#include "models/base/error.hpp"
#include "models/base/files.hpp"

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
  void SetUp() override {
    std::string name = testing::TempDir() + "ubft-XXXXXX";
    ASSERT_NE(mkdtemp(name.data()), nullptr);
    folder = name;
  }
  void TearDown() override { std::filesystem::remove_all(folder); }

  std::filesystem::path create(std::string_view name, std::string_view text) {
    std::ofstream(folder / name, std::ios::binary) << text;
    return folder / name;
  }

  [[nodiscard]] std::string contents(const std::filesystem::path& file) const {
    return read_file(folder / file, 1 << 26);
  }

  std::filesystem::path folder;
};

}  // namespace ubft
