// Internal. What the name of a pin, a register or a parameter suggests.
#pragma once

#include "sim/bus/pin_names.hpp"

namespace ubft {

/// Whether the name suggests a replica's own number, like `board_number` or `my_id`.
bool names_own_number(std::string_view name);

/// Whether the name suggests the cluster's size, like `NUM_NODES` or `replicas`.
bool names_cluster_size(std::string_view name);

bool names_test_bench(std::string_view module);

}  // namespace ubft
