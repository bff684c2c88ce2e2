#include "sim/record/log_diff.hpp"

#include <algorithm>
#include <deque>
#include <map>

#include "models/base/context.hpp"
#include "models/base/error.hpp"
#include "models/base/format.hpp"
#include "models/io/escape.hpp"

namespace ubft {
namespace {

/// The two logs' transactions at one position of one port. A side is empty if its log has run out.
struct Pair {
  std::array<std::optional<Transaction>, 2> sides;
  std::uint64_t position = 0;

  [[nodiscard]] const Transaction& earlier() const {
    return sides[0] && (!sides[1] || sides[0]->cycle <= sides[1]->cycle) ? *sides[0] : *sides[1];
  }
};

/// Pairs up the two logs' transactions as they come, and keeps the earliest pair that differs.
class Matcher {
 public:
  explicit Matcher(bool ignores_timing) : ignores_timing_(ignores_timing) {}

  void take(std::size_t side, Transaction transaction) {
    Lane& lane = lanes_[{transaction.replica, transaction.name}];
    if (lane.waiting.empty() || lane.side == side) {
      // Once a difference is found, only transactions that already wait can show an earlier one.
      if (!difference_) lane.waiting.push_back(std::move(transaction));
      lane.side = side;
      return;
    }
    Pair pair = pop(lane);
    pair.sides[side] = std::move(transaction);
    const bool same = pair.sides[0]->fields == pair.sides[1]->fields &&
                      (ignores_timing_ || pair.sides[0]->cycle == pair.sides[1]->cycle);
    if (same) {
      ++equal_;
    } else {
      note(std::move(pair));
    }
  }

  const std::optional<Pair>& finish() {
    for (auto& [key, lane] : lanes_) {
      if (!lane.waiting.empty()) note(pop(lane));
    }
    return difference_;
  }

  [[nodiscard]] std::uint64_t equal() const { return equal_; }

 private:
  struct Lane {
    std::deque<Transaction> waiting;
    std::size_t side = 0;  // the log that is ahead
    std::uint64_t paired = 0;
  };

  static Pair pop(Lane& lane) {
    Pair pair{.position = lane.paired++};
    pair.sides[lane.side] = std::move(lane.waiting.front());
    lane.waiting.pop_front();
    return pair;
  }

  void note(Pair pair) {
    if (!difference_ || pair.earlier().cycle < difference_->earlier().cycle)
      difference_ = std::move(pair);
  }

  bool ignores_timing_;
  std::map<std::pair<int, std::string>, Lane> lanes_;
  std::optional<Pair> difference_;
  std::uint64_t equal_ = 0;
};

std::vector<ComparedField> compare_fields(const Transaction& first, const Transaction& second,
                                          bool ignores_timing) {
  std::vector<ComparedField> rows;
  if (!ignores_timing)
    rows.push_back({"cycle", std::to_string(first.cycle), std::to_string(second.cycle)});
  const auto row_for = [&](const std::string& name) -> ComparedField& {
    const auto row = std::ranges::find(rows, name, &ComparedField::name);
    // A transaction omits these fields when they have their usual values.
    const std::map<std::string, std::string> usual{
        {"reserved", "0"}, {"keep", "all"}, {"last", "true"}};
    const std::string value = usual.contains(name) ? usual.at(name) : "none";
    return row != rows.end() ? *row : rows.emplace_back(ComparedField{name, value, value});
  };
  for (const auto& [name, value] : first.fields) row_for(name).expected = printable(value);
  for (const auto& [name, value] : second.fields) row_for(name).actual = printable(value);
  std::erase_if(rows, [](const ComparedField& row) {
    return row.name.starts_with("bytes ") && !row.differs();
  });
  return rows;
}

std::string describe(const Pair& pair, const LogDiff::Options& options) {
  const Transaction& earlier = pair.earlier();
  std::string report = fmt::format(
      "The first difference is at cycle {}, replica {}, {}, in that port's transaction {}:\n",
      earlier.cycle, earlier.replica, printable(earlier.name), pair.position + 1);
  const std::array<std::string, 2> names{printable(options.names[0]), printable(options.names[1])};
  for (std::size_t side = 0; side < 2; ++side) {
    const std::optional<Transaction>& it = pair.sides[side];
    report += it ? fmt::format("  {}: cycle {}, {}\n", names[side], it->cycle, printable(it->text))
                 : fmt::format("  {}: has none\n", names[side]);
  }
  if (!pair.sides[0] || !pair.sides[1]) return report;
  return report + '\n' +
         to_table(compare_fields(*pair.sides[0], *pair.sides[1], options.ignores_timing), names[0],
                  names[1]);
}

}  // namespace

LogDiff LogDiff::of(LogReader& first, LogReader& second, const Options& options) {
  const bool both_have_memory = first.start().has_memory && second.start().has_memory;
  if (!both_have_memory && std::ranges::count(options.filter.ports, name_of(Port::kMemory)) > 0) {
    throw InputError(fmt::format("{}: it was written without --log-memory, so it has no m_axi",
                                 (first.start().has_memory ? second : first).name()));
  }
  const auto next_of = [&](LogReader& log) -> std::optional<Transaction> {
    while (std::optional<LogReader::Entry> entry = log.next()) {
      if (entry->transaction.is_event("axi_") && !both_have_memory) continue;
      if (entry->transaction.is_event("rdma_") && options.filter.ports.empty()) continue;
      if (options.filter.passes(entry->transaction)) return std::move(entry->transaction);
    }
    return {};
  };
  Matcher matcher(options.ignores_timing);
  std::array<std::optional<Transaction>, 2> heads{next_of(first), next_of(second)};
  while (heads[0] || heads[1]) {
    const std::size_t side = heads[0] && (!heads[1] || heads[0]->cycle <= heads[1]->cycle) ? 0 : 1;
    matcher.take(side, std::move(*heads[side]));
    heads[side] = next_of(side == 0 ? first : second);
  }
  const std::optional<Pair>& difference = matcher.finish();
  return {matcher.equal(), difference ? describe(*difference, options) : ""};
}

}  // namespace ubft
