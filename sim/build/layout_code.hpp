// Internal. Reads the C++ that Verilator wrote, to learn where a model keeps its state and what
// else its behaviour depends on.
#pragma once

#include "sim/build/timers.hpp"
#include "sim/build/verilator.hpp"

namespace ubft {

/// The definition of `StateLayout ubft_layout_of(V<name>&)`.
std::string layout_function(const VerilatedClass& model, const std::vector<ProvedTimer>& timers,
                            const std::filesystem::path& folder);

}  // namespace ubft
