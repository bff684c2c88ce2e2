#include "sim/kernel/arguments.hpp"

#include <utility>

#include "models/base/format.hpp"
#include "models/io/toml_table.hpp"

namespace ubft {

PerReplica read_per_replica(const TomlTable& table, std::string_view key, int replicas) {
  table.require(key);
  if (!table.is_list(key)) return {{*table.integer(key, 0, INT64_MAX)}};
  PerReplica value{*table.long_integers(key, INT64_MAX)};
  if (std::cmp_less(value.numbers.size(), replicas)) {
    table.refuse(key, fmt::format("this list needs a number for each of {} replicas, but has {}",
                                  replicas, value.numbers.size()));
  }
  return value;
}

std::vector<Argument> read_arguments(const TomlTable& file, int replicas) {
  constexpr std::size_t kMostArguments = 256;
  const std::optional<TomlTable> table = file.table("arguments");
  if (!table) return {};
  if (table->keys().size() > kMostArguments)
    file.refuse("arguments", fmt::format("more than {} arguments", kMostArguments));
  std::vector<Argument> arguments;
  for (const std::string& name : table->keys())
    arguments.push_back({name, read_per_replica(*table, name, replicas), table->place_of(name)});
  return arguments;
}

}  // namespace ubft
