// Internal.
#pragma once

#include "sim/scenario/run.hpp"

namespace ubft {

struct Shrunk {
  Scenario scenario;
  Failure failure;  // its first failure, which is of the same check as the original's
  std::uint64_t runs = 0;
};

/// Makes a scenario smaller and plainer for as long as the same check is the first to fail.
/// Returns nothing for a scenario that does not fail.
std::optional<Shrunk> shrink(const Scenario& scenario, const CoreDesign& design = linked_design());

/// Such as "2 faults, 0 stalls and 7 proposals".
std::string size_in_words(const Scenario& scenario);

}  // namespace ubft
