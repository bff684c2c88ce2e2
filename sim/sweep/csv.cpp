#include "sim/sweep/csv.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "models/base/error.hpp"
#include "models/base/format.hpp"
#include "models/base/text.hpp"

namespace ubft::csv {
namespace {

/// Removes the marks between groups of three digits, if that is where they all stand.
bool ungroup(std::string& whole, std::string_view mark) {
  const std::size_t first = whole.find(mark);
  if (first == std::string::npos) return true;
  if (first == 0 || first > 3 || whole[0] == '0') return false;
  for (std::size_t at = first; at < whole.size(); at += 3) {
    if (whole.compare(at, mark.size(), mark) != 0) return false;
    whole.erase(at, mark.size());
    if (at + 3 > whole.size()) return false;
  }
  return true;
}

}  // namespace

std::vector<Record> split(std::string_view text, char separator) {
  std::vector<Record> records;
  Record record{.line = 1};
  std::string cell;
  std::size_t line = 1;
  bool quoted = false;
  for (std::size_t i = 0; i <= text.size(); ++i) {
    const std::string_view rest = text.substr(i);
    if (rest.starts_with("\r\n")) continue;
    const bool line_ends = rest.empty() || rest[0] == '\n' || rest[0] == '\r';
    if (line_ends) ++line;
    if (quoted && rest.empty())
      throw InputError(fmt::format("{}: a quote is never closed", record.line));

    if (quoted && rest.starts_with("\"\"")) {
      cell += text[i++];
    } else if (rest.starts_with('"') && (quoted || trimmed(cell).empty())) {
      quoted = !quoted;
    } else if (quoted || (!line_ends && rest[0] != separator)) {
      cell += rest[0];
    } else {
      record.cells.emplace_back(trimmed(cell));
      cell.clear();
      if (!line_ends) continue;
      if (!std::ranges::all_of(record.cells, &std::string::empty))
        records.push_back(std::move(record));
      record = {.line = line};
    }
  }
  return records;
}

std::optional<double> to_number(std::string_view cell, char decimal_mark) {
  constexpr std::size_t kLongest = 64;
  if (cell.size() > kLongest) return {};
  if (cell.starts_with('+')) cell.remove_prefix(1);
  const std::size_t mark = std::min(cell.find(decimal_mark), cell.size());
  std::string plain(cell.substr(0, mark));
  for (const std::string_view group :
       {decimal_mark == '.' ? "," : ".", " ", "'", "\u00a0", "\u202f"}) {
    if (!ungroup(plain, group)) return {};
  }
  if (mark < cell.size()) plain += fmt::format(".{}", cell.substr(mark + 1));

  double value = 0;
  const char* end = plain.data() + plain.size();
  const auto parsed = std::from_chars(plain.data(), end, value);
  if (parsed.ec != std::errc{} || parsed.ptr != end || !std::isfinite(value)) return {};
  return value;
}

}  // namespace ubft::csv
