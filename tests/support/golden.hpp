#pragma once

#include <gtest/gtest.h>

#include <cstdlib>

#include "models/io/files.hpp"

namespace ubft {

/// Compares with a file in tests/golden. With UPDATE_GOLDEN set, rewrites the file instead.
inline void expect_golden(const std::string& name, const std::string& actual) {
  const std::filesystem::path path = UBFT_TESTS_DIR "/golden/" + name;
  if (std::getenv("UPDATE_GOLDEN") != nullptr) write_file(path, actual);
  EXPECT_EQ(actual, read_file(path, 1 << 20)) << "UPDATE_GOLDEN=1 ./dev test accepts the change";
}

}  // namespace ubft
