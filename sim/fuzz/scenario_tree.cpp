#include "sim/fuzz/scenario_tree.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

#include "models/base/error.hpp"

namespace ubft {

struct ScenarioTree::Root {
  toml::table table;

  /// The table that holds `path`, which may be null, and the last key of `path`.
  std::pair<toml::table*, std::string> holder_of(const std::string& path) {
    const std::size_t dot = path.rfind('.');
    if (dot == std::string::npos) return {&table, path};
    return {table.at_path(path.substr(0, dot)).as_table(), path.substr(dot + 1)};
  }
};

ScenarioTree::ScenarioTree(const Scenario& scenario)
    : original_(&scenario), root_(std::make_unique<Root>(Root{toml::parse(scenario.to_toml())})) {}

ScenarioTree::~ScenarioTree() = default;

std::optional<Scenario> ScenarioTree::to_scenario() const {
  std::ostringstream text;
  text << root_->table;
  try {
    Scenario scenario = Scenario::parse(text.str(), original_->name);
    // No file says these.
    scenario.cluster.stack = original_->cluster.stack;
    scenario.cluster.skip_idle = original_->cluster.skip_idle;
    return scenario;
  } catch (const InputError&) {
    return {};
  }
}

std::vector<std::string> ScenarioTree::keys(const std::string& table) const {
  std::vector<std::string> names;
  if (const toml::table* found = root_->table.at_path(table).as_table()) {
    for (const auto& [key, value] : *found) names.emplace_back(key.str());
  }
  return names;
}

std::size_t ScenarioTree::size(const std::string& list) const {
  const toml::array* found = root_->table.at_path(list).as_array();
  return found != nullptr ? found->size() : 0;
}

std::optional<std::uint64_t> ScenarioTree::number(const std::string& path) const {
  return root_->table.at_path(path).value<std::uint64_t>();
}

std::optional<Picoseconds> ScenarioTree::time(const std::string& path) const {
  if (const auto cycles = number(path)) return original_->cluster.profile.clock.time_of(*cycles);
  const std::optional<std::string> text = root_->table.at_path(path).value<std::string>();
  return text ? std::optional(parse_time(*text)) : std::nullopt;
}

void ScenarioTree::set_number(const std::string& path, std::uint64_t number) {
  const auto [table, key] = root_->holder_of(path);
  table->insert_or_assign(key, static_cast<std::int64_t>(number));
}

void ScenarioTree::set_time(const std::string& path, Picoseconds time) {
  const auto [table, key] = root_->holder_of(path);
  table->insert_or_assign(key, fmt::format("{}ps", time));
}

void ScenarioTree::erase(const std::string& path) {
  if (const auto [table, key] = root_->holder_of(path); table != nullptr) table->erase(key);
}

void ScenarioTree::erase_items(const std::string& list, std::size_t first, std::size_t most) {
  toml::array& items = *root_->table.at_path(list).as_array();
  const auto at = [&](std::size_t index) {
    return items.cbegin() + static_cast<std::ptrdiff_t>(std::min(index, items.size()));
  };
  items.erase(at(first), at(first + most));
}

}  // namespace ubft
