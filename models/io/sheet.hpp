// Internal. A table under a row of headings, as a spreadsheet saves it. Errors are InputErrors that
// start with the line.
#pragma once

#include <functional>

#include "models/io/csv.hpp"

namespace ubft::csv {

struct Sheet {
  char separator;
  Record header;
  std::vector<Record> body;
};

[[noreturn]] void refuse(std::size_t line, std::string_view cause);

/// "Latency (us)" and "latency_us" are the same heading.
bool same_heading(std::string_view one, std::string_view other);

/// The header is the first row with a key's heading and something else; titles may stand above it.
std::optional<Sheet> find_sheet(std::string_view text,
                                const std::function<bool(std::string_view)>& is_key);

/// Gives every row the cells at `places`, in that order, and an empty one for a missing place.
void rearrange(Sheet& sheet, const std::vector<std::optional<std::size_t>>& places);

/// The first number in the first `columns` that can be read in only one way settles it. The first
/// `keys` hold whole numbers.
char decimal_mark_of(const Sheet& sheet, std::size_t columns, std::size_t keys);

}  // namespace ubft::csv
