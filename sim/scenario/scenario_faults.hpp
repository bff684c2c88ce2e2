// Internal. A scenario's [[fault]] tables, and the numbers of replicas in any of its tables.
#pragma once

#include "models/base/toml_table.hpp"
#include "sim/cluster/options.hpp"

namespace ubft {

std::optional<int> read_replica(const TomlTable& table, const ClusterOptions& cluster,
                                std::string_view key = "replica");

/// Adds it to the cluster's faults.
void read_fault(const TomlTable& table, ClusterOptions& cluster);

/// The keys that a kind takes, beside `kind`, `replica`, `at` and `until`.
std::vector<std::string_view> keys_of(NodeFault::Kind kind);

}  // namespace ubft
