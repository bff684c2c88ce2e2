#include "sim/regress/plan.hpp"

#include <xxhash.h>

#include <set>

#include "models/base/format.hpp"
#include "models/io/files.hpp"
#include "models/io/toml_table.hpp"
#include "sim/debug/bundle.hpp"

namespace ubft {
namespace {

namespace fs = std::filesystem;

/// Skips the scenarios inside failure bundles, and the hidden files that editors and archivers
/// leave.
bool is_passed_over(const fs::path& path) {
  return path.filename().string().starts_with('.') || is_bundled_scenario(path);
}

/// A folder's TOML files, less those that the others name as their profile.
std::set<fs::path> scenarios_in(const fs::path& folder) {
  std::set<fs::path> files;
  for (auto entry = fs::recursive_directory_iterator(folder); entry != end(entry); ++entry) {
    if (is_passed_over(*entry)) {
      entry.disable_recursion_pending();
    } else if (extension_of(*entry) == ".toml" && !entry->is_directory() && !entry->is_other()) {
      files.insert(entry->path().lexically_normal());
    }
  }
  std::set<fs::path> profiles;
  for (const fs::path& file : files) {
    if (const auto profile = TomlTable::read(file).text("profile"))
      profiles.insert(fs::weakly_canonical(file.parent_path() / *profile));
  }
  std::erase_if(
      files, [&](const fs::path& file) { return profiles.contains(fs::weakly_canonical(file)); });
  if (files.empty())
    throw InputError(folder.string() + ": there is no .toml scenario in this folder");
  return files;
}

}  // namespace

Plan Plan::of_files(const std::vector<std::string>& paths, const std::string& filter,
                    std::uint64_t seeds) {
  std::set<std::string> names;
  for (const fs::path path : paths) {
    std::error_code unreadable;  // reading the path reports the error
    if (fs::is_directory(path, unreadable)) {
      for (const fs::path& file : scenarios_in(path)) names.insert(file);
    } else {
      names.insert(path.lexically_normal());
    }
  }
  std::vector<Scenario> scenarios;
  std::set<fs::path> seen;
  std::string whole = fmt::format("{} seeds\n", seeds);
  for (const std::string& name : names) {
    if (name.find(filter) == std::string::npos) continue;
    Scenario scenario = Scenario::read(name);
    if (!seen.insert(fs::weakly_canonical(name)).second) continue;
    if (scenario.cluster.seed > Scenario::kLargestSeed - (seeds - 1))
      throw InputError(name + ": its seeds would pass 2^63 - 1");
    whole += name + '\n' + scenario.to_toml(".");  // each shard may have its own checkout
    scenarios.push_back(std::move(scenario));
    if (scenarios.size() * seeds > kMostRuns)
      throw InputError(fmt::format("a regression takes at most {} runs", kMostRuns));
  }
  if (scenarios.empty()) throw InputError("no scenario's name holds " + quote(filter));

  return {scenarios.size() * seeds,
          [scenarios, seeds](std::size_t index) {
            Scenario scenario = scenarios[index / seeds];
            scenario.cluster.seed += index % seeds;
            return scenario;
          },
          fmt::format("{:016x}", XXH3_64bits(whole.data(), whole.size()))};
}

}  // namespace ubft
