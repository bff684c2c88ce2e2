#pragma once

#include "sim/regress/plan.hpp"
#include "sim/regress/regression.hpp"
#include "sim/regress/workers.hpp"
#include "sim/scenario/result.hpp"

namespace ubft {

struct RegressOptions {
  Shard shard;
  Workers workers;
  bool fail_fast = false;
};

/// Internal. Makes up a failed result for a worker that crashed or ran out of time.
Result result_of_lost_run(const Workers::Outcome& outcome, const Scenario& scenario,
                          const Workers& workers, const CoreDesign& design);

/// Internal. Runs one shard of a plan. After an interrupt, returns the runs that have finished.
Regression regress(const Plan& plan, const RegressOptions& options,
                   const CoreDesign& design = linked_design());

/// Internal. Leaves bundles under `out`, for the first few runs that failed each check.
void add_bundles(Regression& regression, const Plan& plan, Workers workers,
                 const std::filesystem::path& out, const CoreDesign& design = linked_design());

/// Runs up to a hundred of the failed runs again, and writes a page about each in `out`/pages.
void add_pages(Regression& regression, const Plan& plan, const Workers& workers,
               const std::filesystem::path& out, const CoreDesign& design = linked_design());

}  // namespace ubft
