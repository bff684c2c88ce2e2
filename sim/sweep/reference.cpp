#include "sim/sweep/reference.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "models/base/error.hpp"
#include "models/io/sheet.hpp"

namespace ubft {
namespace {

using csv::refuse;
using Columns = std::vector<Curve::Column>;

bool names(const Curve::Column& column, std::string_view heading) {
  return csv::same_heading(heading, column.name) ||
         (!column.alias.empty() && csv::same_heading(heading, column.alias));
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
  std::optional<csv::Sheet> sheet =
      csv::find_sheet(text, [&](std::string_view it) { return names(columns.front(), it); });
  if (!sheet)
    refuse(1, fmt::format("no header row with `{}` and a column of figures", columns.front().name));
  csv::rearrange(*sheet, locate(sheet->header, reference));
  const char decimal_mark = csv::decimal_mark_of(*sheet, columns.size(), reference.curve.keys());

  std::map<std::string, std::size_t> lines;
  for (const csv::Record& record : sheet->body) {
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
