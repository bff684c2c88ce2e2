#include "sim/rdma/script.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "models/base/error.hpp"
#include "models/base/size.hpp"
#include "models/base/text.hpp"
#include "models/io/sheet.hpp"
#include "models/roce/topology.hpp"

namespace ubft {
namespace {

using csv::refuse;

/// The numeric columns come first.
enum Column : std::uint8_t { kCycle, kFrom, kTo, kLen, kQueuePair, kOp, kSource, kScript };
constexpr std::array<std::string_view, 8> kHeadings{"cycle",      "from", "to",     "len",
                                                    "queue_pair", "op",   "source", "script"};

std::vector<std::optional<std::size_t>> locate(const csv::Record& header) {
  std::vector<std::optional<std::size_t>> places(kHeadings.size());
  for (std::size_t column = 0; column < kHeadings.size(); ++column) {
    for (std::size_t place = 0; place < header.cells.size(); ++place) {
      if (csv::same_heading(header.cells[place], kHeadings[column]) &&
          std::exchange(places[column], place))
        refuse(header.line, fmt::format("two columns give `{}`", kHeadings[column]));
    }
  }
  for (const Column column : {kFrom, kTo, kOp, kLen}) {
    if (!places[column])
      refuse(header.line, fmt::format("the header has no `{}`", kHeadings[column]));
  }
  return places;
}

std::string bare(std::string_view name) {
  std::string letters = lower_case(name.substr(0, name.find_last_not_of('.') + 1));
  std::erase(letters, ' ');
  return letters;
}

Script::Request read_request(const csv::Record& row, char decimal_mark) {
  const auto number = [&](Column column, std::uint64_t most) {
    const std::optional<double> value = csv::to_number(row.cells[column], decimal_mark);
    if (!value || *value < 0 || *value > static_cast<double>(most) ||
        *value != std::floor(*value)) {
      refuse(row.line, fmt::format("`{}` is {}, not a whole number from 0 to {}", kHeadings[column],
                                   quote(row.cells[column]), most));
    }
    return static_cast<std::uint32_t>(*value);
  };
  const auto is_second = [&](Column column, std::string_view first, std::string_view second) {
    const std::string word = lower_case(row.cells[column]);
    if (word != first && word != second) {
      refuse(row.line, fmt::format("`{}` is {}, not `{}` or `{}`", kHeadings[column],
                                   quote(row.cells[column]), first, second));
    }
    return word == second;
  };

  Script::Request request{.line = row.line,
                          .cycle = number(kCycle, Script::kLastCycle),
                          .from = static_cast<int>(number(kFrom, Script::kMostNodes - 1)),
                          .to = static_cast<int>(number(kTo, Script::kMostNodes - 1)),
                          .op = is_second(kOp, "read", "write") ? Meta::kWrite : Meta::kRead,
                          .len = number(kLen, Script::kMostBytes)};
  if (!row.cells[kQueuePair].empty())
    request.channel = static_cast<int>(number(kQueuePair, kMostChannels - 1));
  request.from_stream = request.op == Meta::kWrite && is_second(kSource, "memory", "stream");
  if (request.from == request.to) refuse(row.line, "`from` and `to` are the same node");
  return request;
}

}  // namespace

std::vector<Script> parse_scripts(std::string_view text, const std::string& file_name) try {
  std::optional<csv::Sheet> sheet = csv::find_sheet(
      text, [](std::string_view heading) { return csv::same_heading(heading, "cycle"); });
  if (!sheet) refuse(1, "no header row with `cycle`, `from`, `to`, `op`, `source` and `len`");
  if (sheet->body.size() > Script::kMostRequests) {
    refuse(sheet->body[Script::kMostRequests].line,
           fmt::format("a file holds at most {} requests", Script::kMostRequests));
  }
  const std::vector<std::optional<std::size_t>> places = locate(sheet->header);
  csv::rearrange(*sheet, places);
  const char decimal_mark = csv::decimal_mark_of(*sheet, kOp, kOp);

  struct Known {
    std::size_t index = 0;
    std::uint64_t bytes = 0;
  };
  std::vector<Script> scripts;
  std::map<std::string, Known> known;
  std::uint64_t bytes_in_file = 0;
  for (const csv::Record& row : sheet->body) {
    const Script::Request request = read_request(row, decimal_mark);
    const std::string name = places[kScript] ? row.cells[kScript] : "1";
    if (name.empty()) refuse(row.line, "`script` is empty: give it in every row");
    Known& script = known.try_emplace(bare(name), Known{scripts.size()}).first->second;
    if (script.index == scripts.size()) scripts.push_back({name});
    // Refuse nearly equal names. A typo that split a script in two could make both halves pass.
    if (name != scripts[script.index].name) {
      refuse(row.line, fmt::format("is script {} the same as {}? Write them alike, or more unlike",
                                   quote(name), quote(scripts[script.index].name)));
    }
    scripts[script.index].requests.push_back(request);
    if ((script.bytes += request.len) > Script::kMostBytes ||
        (bytes_in_file += request.len) > Script::kMostBytesInFile) {
      refuse(row.line, fmt::format("a script moves at most {}, and a file {}",
                                   size_in_words(Script::kMostBytes),
                                   size_in_words(Script::kMostBytesInFile)));
    }
  }
  for (Script& script : scripts)
    std::ranges::stable_sort(script.requests, {}, &Script::Request::cycle);
  return scripts;
} catch (const InputError& error) {
  throw InputError(fmt::format("{}:{}", file_name, error.what()));
}

}  // namespace ubft
