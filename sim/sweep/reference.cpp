#include "sim/sweep/reference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>
#include <utility>

#include "models/base/error.hpp"
#include "models/base/text.hpp"
#include "sim/sweep/csv.hpp"

namespace ubft {
namespace {

using Columns = std::vector<Curve::Column>;

[[noreturn]] void refuse(std::size_t line, std::string_view cause) {
  throw InputError(fmt::format("{}: {}", line, cause));
}

/// "Latency (us)" and "latency_us" are the same heading.
bool names(const Curve::Column& column, std::string_view heading) {
  const auto letters = [](std::string_view text) {
    std::string kept;
    for (const unsigned char letter : text) {
      if (std::isalnum(letter) != 0) kept += static_cast<char>(std::tolower(letter));
    }
    return kept;
  };
  return letters(heading) == letters(column.name) ||
         (!column.alias.empty() && letters(heading) == letters(column.alias));
}

struct Sheet {
  char separator;
  csv::Record header;
  std::vector<csv::Record> body;
};

/// The header is the first row that names a key and something else; titles may stand above it.
Sheet find_sheet(std::string_view text, const Columns& columns) {
  if (text.find('\0') != std::string_view::npos) {
    refuse(1, "this is not UTF-8 text: save the sheet as \"CSV UTF-8\"");
  }
  const auto is_header = [&](const csv::Record& record) {
    return record.cells.size() > 1 &&
           std::ranges::any_of(
               record.cells, [&](const std::string& cell) { return names(columns.front(), cell); });
  };
  for (const char separator : {',', ';', '\t'}) {
    const std::vector<csv::Record> records = csv::split(text, separator);
    const auto header = std::ranges::find_if(records, is_header);
    if (header != records.end()) return {separator, *header, {header + 1, records.end()}};
  }
  refuse(1, fmt::format("no header row with `{}` and a column of figures", columns.front().name));
}

/// For each of our columns, where the sheet has it.
std::vector<std::optional<std::size_t>> locate(const csv::Record& header, Reference& reference) {
  const Columns& columns = reference.curve.columns;
  std::vector<std::optional<std::size_t>> places(columns.size());
  for (std::size_t place = 0; place < header.cells.size(); ++place) {
    const std::string& heading = header.cells[place];
    const auto column =
        std::ranges::find_if(columns, [&](const auto& it) { return names(it, heading); });
    if (column == columns.end()) {
      if (!heading.empty()) reference.ignored_columns.push_back(heading);
    } else if (std::exchange(places[static_cast<std::size_t>(column - columns.begin())], place)) {
      refuse(header.line, fmt::format("two columns give `{}`", column->name));
    }
  }
  std::vector<std::string_view> figures;
  bool has_figures = false;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (columns[i].role != Curve::Role::kKey) {
      figures.push_back(columns[i].name);
      has_figures |= places[i].has_value();
    } else if (!places[i]) {
      refuse(header.line, fmt::format("the header has no `{}`", columns[i].name));
    }
  }
  if (!has_figures)
    refuse(header.line, fmt::format("the header has none of: {}", fmt::join(figures, ", ")));
  return places;
}

/// Moves the cells of every row into the order of our columns.
void rearrange(Sheet& sheet, const std::vector<std::optional<std::size_t>>& places) {
  const std::vector<std::string>& headings = sheet.header.cells;
  for (auto& [line, cells] : sheet.body) {
    while (cells.back().empty()) cells.pop_back();
    if (cells.size() > headings.size() || headings[cells.size() - 1].empty()) {
      refuse(line,
             fmt::format("{} stands under no heading{}", quote(cells.back()),
                         sheet.separator == ',' ? "; a number with a comma needs quotes" : ""));
    }
    std::vector<std::string> ours;
    ours.reserve(places.size());
    for (const std::optional<std::size_t>& place : places) {
      ours.push_back(place && *place < cells.size() ? cells[*place] : "");
    }
    cells = ours;
  }
}

/// The first number that can be read in only one way settles the sheet's decimal mark.
char decimal_mark_of(const Sheet& sheet, std::size_t keys) {
  std::optional<std::pair<std::size_t, std::string>> doubtful;
  for (const auto& [line, cells] : sheet.body) {
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const auto read = [&, &cell = cells[i]](char mark) {
        const std::optional<double> value = csv::to_number(cell, mark);
        return value && i < keys && *value != std::floor(*value) ? std::nullopt : value;
      };
      if (read('.').has_value() != read(',').has_value()) return read('.') ? '.' : ',';
      // Only sheets with semicolons use a point for thousands.
      const bool plain = sheet.separator != ';' && cells[i].find(',') == std::string::npos;
      if (read('.') != read(',') && !plain && !doubtful) doubtful = {line, cells[i]};
    }
  }
  if (!doubtful) return '.';
  refuse(doubtful->first,
         fmt::format("{} may have a decimal mark or a thousands separator: write 1234.5 style "
                     "numbers, in a file with commas between its columns",
                     quote(doubtful->second)));
}

Curve::Row read_row(const csv::Record& record, const Columns& columns, char decimal_mark) {
  Curve::Row row;
  for (const Curve::Column& column : columns) {
    const std::string& cell = record.cells[row.size()];
    const bool is_key = column.role == Curve::Role::kKey;
    const std::optional<double> value = row.emplace_back(csv::to_number(cell, decimal_mark));
    if (cell.empty() && !is_key) continue;
    if (!value || *value <= 0 || (is_key && *value != std::floor(*value))) {
      refuse(
          record.line,
          fmt::format(
              "`{}` is {}, not a {} above 0{}", column.name, quote(cell),
              is_key ? "whole number" : "number",
              is_key ? ""
                     : fmt::format(" with '{}' as its decimal mark; leave a missing figure empty",
                                   decimal_mark)));
    }
  }
  return row;
}

}  // namespace

Reference Reference::parse(std::string_view text, const std::string& name,
                           const Columns& columns) try {
  Reference reference{.name = name, .curve = {.columns = columns}};
  Sheet sheet = find_sheet(without_byte_order_mark(text), columns);
  if (sheet.body.empty()) refuse(sheet.header.line, "there are no rows under the header");
  rearrange(sheet, locate(sheet.header, reference));
  const char decimal_mark = decimal_mark_of(sheet, reference.curve.keys());

  std::map<std::string, std::size_t> lines;
  for (const csv::Record& record : sheet.body) {
    const Curve::Row& row =
        reference.curve.rows.emplace_back(read_row(record, columns, decimal_mark));
    const auto [earlier, is_new] = lines.emplace(reference.curve.key_of(row), record.line);
    if (!is_new)
      refuse(record.line, fmt::format("{} is also on line {}", earlier->first, earlier->second));
  }
  return reference;
} catch (const InputError& error) {
  throw InputError(fmt::format("{}:{}", name, error.what()));
}

}  // namespace ubft
