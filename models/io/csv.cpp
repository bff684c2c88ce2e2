#include "models/io/csv.hpp"

#include <csv.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <memory>

#include "models/base/error.hpp"
#include "models/base/format.hpp"
#include "models/base/text.hpp"

namespace ubft::csv {
namespace {

/// Removes thousands separators, if all of them stand between groups of three digits.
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

/// Collects the cells and rows that libcsv finds. libcsv does not count lines, so it is given the
/// text one line at a time.
struct Splitter {
  static void on_cell(void* bytes, std::size_t size, void* self) {
    static_cast<Splitter*>(self)->record.cells.emplace_back(
        trimmed({static_cast<const char*>(bytes), size}));
  }

  static void on_row(int /*ending*/, void* self) {
    auto& [records, record, line] = *static_cast<Splitter*>(self);
    if (!std::ranges::all_of(record.cells, &std::string::empty))
      records.push_back(std::move(record));
    record = {.line = line + 1};
  }

  std::vector<Record> records;
  Record record{.line = 1};
  std::size_t line = 1;
};

}  // namespace

std::vector<Record> split(std::string_view text, char separator) {
  csv_parser parser{};
  csv_init(&parser, CSV_REPALL_NL);
  const std::unique_ptr<csv_parser, void (*)(csv_parser*)> owner(&parser, csv_free);
  csv_set_delim(&parser, static_cast<unsigned char>(separator));
  csv_set_blk_size(&parser, text.size() + 1);  // so that no cell has to grow

  Splitter splitter;
  for (; !text.empty(); ++splitter.line) {
    std::size_t size = std::min(text.find_first_of("\r\n"), text.size() - 1);
    size += text.substr(size).starts_with("\r\n") ? 2U : 1U;
    if (csv_parse(&parser, text.data(), size, Splitter::on_cell, Splitter::on_row, &splitter) !=
        size)
      throw std::bad_alloc();
    text.remove_prefix(size);
  }
  // libcsv reports an unclosed quote only in strict mode. That mode also refuses stray quotes, so
  // turn it on only for this last step.
  csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
  if (csv_fini(&parser, Splitter::on_cell, Splitter::on_row, &splitter) != 0)
    throw InputError(fmt::format("{}: a quote is never closed", splitter.record.line));
  return splitter.records;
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
