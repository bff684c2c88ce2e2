// The same RTL and traffic under cocotb. The tests are in peer/.
#pragma once

#include <filesystem>

#include "sim/bench/fifo_traffic.hpp"
#include "sim/bench/floor.hpp"
#include "sim/bench/measure.hpp"

namespace ubft::bench {

/// Whether this build was given an environment with cocotb in it.
bool has_cocotb();

// These jobs give cycles per second of CPU time, and keep their files in `folder`.

/// Replays the start of the floor's recording, after checking that cocotb gives the same outputs.
Job cocotb_cluster(const Floor& floor, const std::filesystem::path& folder);

Job cocotb_fifo(const FifoTraffic& traffic, const std::filesystem::path& folder);

}  // namespace ubft::bench
