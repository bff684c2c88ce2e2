// Internal. Cells and numbers as spreadsheets write them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ubft::csv {

struct Record {
  std::size_t line = 0;
  std::vector<std::string> cells;  // unquoted and trimmed
};

/// Leaves out blank records. Throws InputError, starting with the line, on an open quote.
std::vector<Record> split(std::string_view text, char separator);

/// Reads "1234.5" or "1,234.5" if `decimal_mark` is a point, and "1.234,5" if it is a comma.
std::optional<double> to_number(std::string_view cell, char decimal_mark);

}  // namespace ubft::csv
