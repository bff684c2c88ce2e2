#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace ubft {

class TomlTable;

/// One number for every replica, or a list with one for each.
struct PerReplica {
  std::vector<std::uint64_t> numbers{0};

  [[nodiscard]] std::uint64_t at(int replica) const {
    return numbers.at(numbers.size() == 1 ? 0 : static_cast<std::size_t>(replica));
  }
};

/// A start-up value that a core's description names, so that a scenario can replace it.
struct Argument {
  std::string name;
  PerReplica value;
  std::string place;  // internal: the file and line that defined the argument
};

/// Internal. A list must have a number for each of `replicas`.
PerReplica read_per_replica(const TomlTable& table, std::string_view key, int replicas);
/// Internal. The file's `[arguments]`.
std::vector<Argument> read_arguments(const TomlTable& file, int replicas);

}  // namespace ubft
