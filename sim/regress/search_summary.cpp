#include "sim/regress/search_summary.hpp"

#include <algorithm>

#include "models/base/format.hpp"
#include "models/io/escape.hpp"
#include "sim/regress/regression.hpp"

namespace ubft {

void SearchSummary::count(const RunRecord& run, bool is_stored, double processor_s_so_far) {
  stored += is_stored ? 1 : 0;
  for (const auto& [name, times] : run.reached) ++reached[name];
  if (run.result != "fail") {
    ++(run.result == "pass" ? passed : skipped);
    return;
  }
  const Find first{
      .first_run = runs() + 1, .processor_s = processor_s_so_far, .reproduce = run.reproduce};
  ++finds.try_emplace(run.check, first).first->second.runs;
}

void SearchSummary::add(const SearchSummary& shard) {
  passed += shard.passed;
  skipped += shard.skipped;
  stored += shard.stored;
  processor_s += shard.processor_s;
  is_complete = is_complete && shard.is_complete;
  corpus = std::max(corpus, shard.corpus);
  coverage = std::max(coverage, shard.coverage);
  combinations = std::max(combinations, shard.combinations);
  for (const auto& [name, count] : shard.reached) reached[name] += count;
  for (const auto& [check, theirs] : shard.finds) {
    Find& ours = finds[check];
    const std::uint64_t both = ours.runs + theirs.runs;
    if (ours.runs == 0 || theirs.processor_s < ours.processor_s) ours = theirs;
    ours.runs = both;
  }
}

std::uint64_t SearchSummary::runs_with(std::string_view result) const {
  if (result != "fail") return result == "pass" ? passed : skipped;
  std::uint64_t failed = 0;
  for (const auto& [check, find] : finds) failed += find.runs;
  return failed;
}

std::string SearchSummary::to_text() const {
  std::string text = fmt::format(
      "runs          {} new, {} from the corpus\n"
      "processor     {:.1f} s\n"
      "corpus        {} scenarios\n"
      "coverage      {} points of the RTL\n"
      "combinations  {}\n",
      runs() - stored, stored, processor_s, corpus, coverage, combinations);
  if (!finds.empty()) text += "\n failed  first run  processor  check\n";
  for (const auto& [check, find] : finds) {
    text += fmt::format("{:>7} {:>10} {:>8.1f} s  {}\n", find.runs, find.first_run,
                        find.processor_s, printable(check));
  }
  return text;
}

}  // namespace ubft
