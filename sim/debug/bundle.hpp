#pragma once

#include "sim/scenario/run.hpp"

namespace ubft {

/// Internal. The files in a bundle.
struct BundleFiles {
  explicit BundleFiles(const Scenario& scenario);

  std::filesystem::path folder;
  std::filesystem::path report = folder / "failure.txt";
  std::filesystem::path waves = folder / "failure.fst";
  std::filesystem::path view = folder / "failure.gtkw";
  std::filesystem::path transactions = folder / "transactions.txt";
  std::filesystem::path scenario_file = folder / "resolved.toml";
  std::filesystem::path script = folder / "reproduce.sh";
};

/// Internal. Runs a failed scenario again with waves on around its first failure, and leaves a
/// bundle. Fills in the result's explanation and bundle, and returns what follows the failures on
/// the terminal. Throws EnvironmentError on a full disk.
std::string investigate(const Scenario& scenario, Result& failed,
                        const CoreDesign& design = linked_design());

/// Internal. The command that runs `file` on this core, from the working directory.
std::string run_command(const std::filesystem::path& file, const CoreDesign& design);

}  // namespace ubft
