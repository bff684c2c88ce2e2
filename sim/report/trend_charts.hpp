// Internal. The charts on a run's page, as SVG.
#pragma once

#include <span>
#include <string>

#include "sim/checkers/run_event.hpp"
#include "sim/report/trend.hpp"

namespace ubft {

/// These two mark each event with its place among `events`, from 1, and shade the longest wait.
std::string throughput_chart(const Trend& trend, std::span<const RunEvent> events, Clock clock);
/// The run must have answered a proposal, for this chart and for the next.
std::string latency_chart(const Trend& trend, std::span<const RunEvent> events, Clock clock);

std::string latency_histogram(const Statistics& statistics, Clock clock);

}  // namespace ubft
