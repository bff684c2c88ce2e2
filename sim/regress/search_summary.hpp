#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace ubft {

struct RunRecord;

/// Internal. What a guided search did. It may make millions of runs, so they are only counted.
struct SearchSummary {
  /// The runs that failed one check, and what it took to get to the first of them.
  struct Find {
    std::uint64_t runs = 0;
    std::uint64_t first_run = 0;  // counts from 1
    double processor_s = 0;
    std::string reproduce;
  };

  std::uint64_t passed = 0;
  std::uint64_t skipped = 0;
  std::uint64_t stored = 0;           // the runs that were of files in the corpus
  std::map<std::string, Find> finds;  // by check
  std::map<std::string, std::uint64_t> reached;
  double processor_s = 0;
  bool is_complete = true;

  /// The scenarios in the corpus, and the features that they reach.
  std::uint64_t corpus = 0;
  std::uint64_t coverage = 0;
  std::uint64_t combinations = 0;

  /// `processor_s_so_far` includes this run.
  void count(const RunRecord& run, bool is_stored, double processor_s_so_far);
  /// Adds another shard. Shards overlap in what they reach, so those figures become the largest of
  /// any shard, and each check's first failure is the one that took its shard the least time.
  void add(const SearchSummary& shard);

  /// "pass", "fail" or "skip".
  [[nodiscard]] std::uint64_t runs_with(std::string_view result) const;
  [[nodiscard]] std::uint64_t runs() const { return passed + skipped + runs_with("fail"); }
  [[nodiscard]] std::string to_text() const;
};

}  // namespace ubft
