// Internal. The kinds of value that a scenario's keys have.
#pragma once

#include <span>

#include "sim/scenario/keys.hpp"

namespace ubft {

KeyFormat<bool> as_flag();
KeyFormat<std::uint64_t> as_integer(std::uint64_t min, std::uint64_t max);
KeyFormat<std::uint64_t> as_word();
KeyFormat<std::vector<std::uint32_t>> as_words();
KeyFormat<double> as_number(double min, double max);
KeyFormat<std::string> as_text();
/// A position among the names.
KeyFormat<std::size_t> as_choice(std::span<const std::string_view> names);

/// kNever is not written.
KeyFormat<Picoseconds> as_time(Clock clock);
KeyFormat<Cycle> as_cycles(Clock clock);
/// At least one cycle.
KeyFormat<Cycle> as_length(Clock clock);

KeyFormat<int> as_replica(int replicas);
/// A list of replicas, held as a bit for each. The key is not written if every bit is set.
KeyFormat<std::uint32_t> as_replicas(int replicas);

}  // namespace ubft
