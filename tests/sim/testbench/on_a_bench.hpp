#pragma once

#include <gmock/gmock.h>

#include "models/io/scratch_folder.hpp"
#include "sim/testbench/bench.hpp"
#include "tests/support/user_input.hpp"

namespace ubft {

/// Runs in a folder of its own, where a failing bench leaves its waves.
class OnABench : public testing::Test {
 protected:
  OnABench() { std::filesystem::current_path(scratch_.path()); }
  ~OnABench() override { std::filesystem::current_path(before_); }

  /// The report of the check that fails in `test`, or nothing.
  static std::string failure_of(const std::function<void()>& test) try {
    test();
    return {};
  } catch (const CheckFailed& failure) {
    return failure.what() + 1;  // past the newline
  }

 private:
  std::filesystem::path before_ = std::filesystem::current_path();
  ScratchFolder scratch_;
};

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

}  // namespace ubft
