#pragma once

#include "sim/sweep/curve.hpp"

namespace ubft {

/// Internal. A curve from a user's CSV, which may have been through a spreadsheet.
struct Reference {
  static constexpr std::size_t kLargestFile = 1 << 20;

  std::string name;
  Curve curve;
  std::vector<std::string> ignored_columns;

  /// Throws InputError, with file, line and cause, for whatever is wrong or ambiguous.
  static Reference parse(std::string_view text, const std::string& name,
                         const std::vector<Curve::Column>& columns);
};

}  // namespace ubft
