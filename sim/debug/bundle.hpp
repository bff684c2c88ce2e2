#pragma once

#include "sim/debug/replay.hpp"

namespace ubft {

class Cluster;

/// Internal. The files in a bundle.
struct BundleFiles {
  explicit BundleFiles(const Scenario& scenario);
  explicit BundleFiles(std::filesystem::path in) : folder(std::move(in)) {}

  /// Whether the folder already holds a bundle, which a new bundle may replace.
  [[nodiscard]] bool exists() const;
  /// Throws InputError if a bundle would replace a file of the user's.
  void require_free() const;
  [[nodiscard]] std::vector<std::filesystem::path> all() const {
    return {report, waves, view, transactions, scenario_file, script};
  }

  std::filesystem::path folder;
  std::filesystem::path mark = folder / ".bundle";
  std::filesystem::path report = folder / "failure.txt";
  std::filesystem::path waves = folder / "failure.fst";
  std::filesystem::path view = folder / "failure.gtkw";
  std::filesystem::path transactions = folder / "transactions.txt";
  std::filesystem::path scenario_file = folder / "resolved.toml";
  std::filesystem::path script = folder / "reproduce.sh";
};

/// Internal. Whether `file` is the scenario inside a bundle.
bool is_bundled_scenario(const std::filesystem::path& file);

/// Internal. Runs a failed scenario again with waves on around its first failure, and leaves a
/// bundle. Fills in the result's explanation and bundle, and returns what follows the failures on
/// the terminal. Throws EnvironmentError on a full disk.
std::string investigate(const Scenario& scenario, Result& failed,
                        const CoreDesign& design = linked_design());
/// Internal. The same, but starts from one of the failed run's snapshots if it can.
std::string investigate(const Scenario& scenario, Result& failed, Snapshots& snapshots,
                        const CoreDesign& design = linked_design());

/// Internal. Like investigate(), for a test that drives a cluster itself. Returns the whole report.
std::string leave_bundle(Cluster& cluster);

/// Internal. The command that runs `file` on this core, from the working directory.
std::string run_command(const std::filesystem::path& file, const CoreDesign& design);

}  // namespace ubft
