#pragma once

#include <filesystem>
#include <map>

#include "models/base/toml_table.hpp"
#include "sim/core/design.hpp"

namespace ubft {

/// Internal. A core's TOML file: see docs/own-core.md.
struct CoreDescription {
  /// A number, or the name of one that depends on the replica or the cluster.
  struct Value {
    std::uint64_t number = 0;
    std::string name;
  };

  struct NamedRegion {
    enum class Access { kLocal, kRead, kWrite, kReadWrite };

    std::string name;
    std::uint64_t base = 0;
    std::uint64_t size = 0;
    Access access = Access::kLocal;
    bool per_peer = false;  // one after another, each open to one peer
    unsigned repeat = 1;
    bool on_memory_nodes = false;
  };

  struct Step {
    StartStep step;
    std::string pin;
    Value value;
    unsigned shift = 0;  // to the half of the value that a write carries
  };

  std::string file_name;
  std::string top;
  std::string replicas_parameter;
  std::vector<std::string> verilator_options;  // defines included
  std::vector<std::string> data_files;
  std::vector<std::string> empty_modules;
  CoreTraits traits;

  /// From each role in `[ports]` to the core's name for it.
  std::map<std::string, std::string, std::less<>> ports;
  bool reset_is_high = false;
  std::vector<std::pair<std::string, Value>> pins;
  std::vector<Step> start;
  std::vector<NamedRegion> regions;

  /// Throws InputError, with file, line and cause.
  CoreDescription(const TomlTable& file, std::string name);

  [[nodiscard]] std::uint64_t resolve(const Value& value, const CoreSetup& setup) const;

  /// The cluster size whose verilated model serves a cluster of this size, if any does.
  [[nodiscard]] std::optional<int> model_for(int replicas) const;
};

/// Internal. Shared with scenarios.
std::vector<Waiver> read_waivers(const TomlTable& file);
std::vector<std::string> read_features(const TomlTable& file, std::string_view key);

}  // namespace ubft
