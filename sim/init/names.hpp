// Internal. What the name of a pin, a register or a parameter suggests.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ubft {

/// Splits a name into lower-case parts without digits: `smr_txMeta0` gives "smr", "tx" and "meta".
std::vector<std::string> parts_of(std::string_view name);

bool has_part(std::string_view name, const std::vector<std::string_view>& parts);

/// Whether the name suggests a replica's own number, like `board_number` or `my_id`.
bool names_own_number(std::string_view name);

/// Whether the name suggests the cluster's size, like `NUM_NODES` or `replicas`.
bool names_cluster_size(std::string_view name);

bool names_clock(std::string_view name);
bool names_clock_enable(std::string_view name);
bool names_reset(std::string_view name);
bool names_active_low(std::string_view reset);
bool names_test_bench(std::string_view module);

}  // namespace ubft
