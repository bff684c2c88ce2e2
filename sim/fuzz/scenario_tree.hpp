#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sim/scenario/scenario.hpp"

namespace ubft {

/// Internal. A scenario in the form of its file, for changes that need not know what a key means.
/// A path, such as "fault[0].on.count", names one value. It need not exist, unless it is to be set.
class ScenarioTree {
 public:
  explicit ScenarioTree(const Scenario& scenario);
  ScenarioTree(const ScenarioTree&) = delete;
  ScenarioTree& operator=(const ScenarioTree&) = delete;
  ~ScenarioTree();

  /// Nothing if a file could not say what the tree now says.
  [[nodiscard]] std::optional<Scenario> to_scenario() const;

  /// Empty for anything but a table.
  [[nodiscard]] std::vector<std::string> keys(const std::string& table) const;
  /// Zero for anything but a list.
  [[nodiscard]] std::size_t size(const std::string& list) const;
  [[nodiscard]] std::optional<std::uint64_t> number(const std::string& path) const;
  [[nodiscard]] std::optional<Picoseconds> time(const std::string& path) const;

  void set_number(const std::string& path, std::uint64_t number);
  void set_time(const std::string& path, Picoseconds time);
  /// Leaves the key to its default.
  void erase(const std::string& path);
  void erase_items(const std::string& list, std::size_t first, std::size_t most);

 private:
  struct Root;  // keeps the slow toml++ header out of other files

  const Scenario* original_;
  std::unique_ptr<Root> root_;
};

}  // namespace ubft
