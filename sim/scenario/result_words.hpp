// Internal. What the summary and the page of a run both say.
#pragma once

#include "sim/scenario/result.hpp"

namespace ubft {

/// What ran, in one line.
std::string heading_of(const Scenario& scenario, const Result& result);

/// Each figure with its label.
std::vector<std::pair<std::string_view, std::string>> figures_of(const Result& result, Clock clock);

}  // namespace ubft
