#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

#include "models/base/error.hpp"

namespace ubft {

/// Whether `action` throws an InputError whose message contains `part`.
template <typename Action>
testing::AssertionResult refuses(Action action, std::string_view part) {
  try {
    action();
  } catch (const InputError& error) {
    const std::string message = error.what();
    return testing::AssertionResult(message.find(part) != std::string::npos)
           << "wanted '" << part << "' in: " << message;
  }
  return testing::AssertionFailure() << "no InputError; wanted '" << part << "'";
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

  std::filesystem::path folder;
};

}  // namespace ubft
