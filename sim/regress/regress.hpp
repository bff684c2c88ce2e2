#pragma once

#include "sim/regress/plan.hpp"
#include "sim/regress/regression.hpp"
#include "sim/regress/workers.hpp"

namespace ubft {

struct RegressOptions {
  Shard shard;
  Workers workers;
  bool fail_fast = false;
};

/// Internal. Runs one shard of a plan. After an interrupt, returns the runs that have finished.
Regression regress(const Plan& plan, const RegressOptions& options,
                   const CoreDesign& design = linked_design());

/// Internal. Leaves bundles under `out`, for the first few runs that failed each check.
void add_bundles(Regression& regression, const Plan& plan, Workers workers,
                 const std::filesystem::path& out, const CoreDesign& design = linked_design());

}  // namespace ubft
