#pragma once

#include "sim/report/round_recorder.hpp"

namespace ubft {

/// Internal. An SVG with a panel per round: its messages, and where its cycles went.
std::string to_sequence_chart(const std::vector<RecordedRound>& rounds, Clock clock);

}  // namespace ubft
