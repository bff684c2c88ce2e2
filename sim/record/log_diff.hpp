#pragma once

#include "sim/record/log_reader.hpp"

namespace ubft {

/// Internal. How two logs compare, port by port.
struct LogDiff {
  struct Options {
    TransactionFilter filter;
    bool ignores_timing = false;
    std::array<std::string, 2> names;  // for the report
  };

  std::uint64_t equal = 0;  // transactions
  /// The earliest difference, field by field; empty if there is none.
  std::string report;

  /// Reads both logs to the end, since a broken log is an error even after a difference.
  static LogDiff of(LogReader& first, LogReader& second, const Options& options);
};

}  // namespace ubft
