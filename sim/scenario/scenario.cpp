#include "sim/scenario/scenario.hpp"

#include <algorithm>
#include <sstream>
#include <utility>

#include "models/io/files.hpp"
#include "sim/cluster/defaults.hpp"
#include "sim/scenario/scenario_keys.hpp"

namespace ubft {

std::span<const BundledFile> bundled_scenarios();  // generated from sim/scenario/default.toml

namespace {

constexpr Picoseconds kQuietPeriod = 20 * kMicrosecond;

Scenario read_scenario(const TomlTable& file, const std::filesystem::path& path) {
  Scenario scenario{.name = path.string(),
                    .cluster = {.keep_history = false},
                    .size_place = file.place_of("replicas")};
  Keys::read(file, [&](Keys& keys) { scenario_keys(keys, scenario, path.parent_path()); });
  return scenario;
}

}  // namespace

Scenario Scenario::read(const std::filesystem::path& file) {
  return read_scenario(TomlTable::read(file), file);
}

Scenario Scenario::parse(std::string_view text, const std::string& name) {
  return read_scenario(TomlTable::parse(text, name), name);
}

Scenario Scenario::bundled() {
  return parse(bundled_scenarios().front().text, "the default scenario");
}

Scenario Scenario::resolved(const CoreTraits& core) const {
  if (cluster.replicas % 2 == 0 && core.has("fault_tolerance") &&
      std::ranges::count(core.sizes, static_cast<std::uint32_t>(cluster.replicas)) == 0) {
    throw InputError(fmt::format("{}: `replicas` cannot be {}: a cluster of 2f+1 is never even",
                                 size_place.empty() ? name : size_place, cluster.replicas));
  }
  Scenario filled = *this;
  filled.cluster = with_defaults(cluster, core);
  filled.quiet_period = quiet_period.value_or(cluster.profile.clock.cycles_in(kQuietPeriod));
  return filled;
}

std::string Scenario::to_toml(const std::filesystem::path& folder) const {
  Scenario copy = *this;  // the rows also serve for reading, so they need a mutable scenario
  return Keys::write([&](Keys& keys) { scenario_keys(keys, copy, folder); });
}

std::string Scenario::to_brief_toml() const {
  const Scenario plain{.cluster = {.profile = Profile::load(cluster.profile.bundled_name())}};
  const std::string implied =
      plain.to_toml() + fmt::format("at = 0\nat = {}\ngroup = 0\nin_flight = 1\n", toml_time(0));

  std::string brief;
  std::string heading;  // held back until its table shows a key
  std::istringstream lines(to_toml());
  for (std::string line; std::getline(lines, line);) {
    const bool stays = line.starts_with("replicas") || line.starts_with("profile");
    if (line.starts_with('[')) {
      heading = '\n' + line + '\n';
    } else if (!line.empty() && (stays || implied.find('\n' + line + '\n') == std::string::npos)) {
      brief += std::exchange(heading, {}) + line + '\n';
    }
  }
  return brief;
}

}  // namespace ubft
