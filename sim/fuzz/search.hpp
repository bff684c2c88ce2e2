#pragma once

#include "sim/fuzz/search_space.hpp"
#include "sim/regress/regress.hpp"

namespace ubft {

/// Internal. A guided search ends at the first of its limits.
struct SearchOptions {
  std::uint64_t seed = 1;
  std::optional<std::uint64_t> runs;     // new runs, over all shards
  std::optional<Workers::Seconds> time;  // wall time, for each shard
  std::filesystem::path corpus;          // if empty, the corpus is kept only in memory
  std::filesystem::path out;             // where failing scenarios go
  /// Without guidance every scenario is generated afresh, which shows what guidance is worth.
  bool is_guided = true;
  bool skip_idle = true;
  RegressOptions regress;
};

struct Searched {
  Regression regression;
  Plan failures;  // the failed runs that `regression` lists, for add_bundles()
};

/// Internal. Runs the stored corpus, and then new scenarios: some generated afresh, and most
/// mutated from those that reached something new. The runs and their order depend only on the
/// core, the space, the seed, the shard and the stored corpus.
Searched guided_search(const SearchSpace& space, const SearchOptions& options,
                       const CoreDesign& design = linked_design());

}  // namespace ubft
