#include "sim/scenario/scenario_files.hpp"

#include "models/io/files.hpp"

namespace ubft {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> files_in(std::initializer_list<const std::vector<MemoryBlock>*> lists,
                               int replicas) {
  std::vector<fs::path> files;
  for (const std::vector<MemoryBlock>* blocks : lists) {
    for (const MemoryBlock& block : *blocks)
      std::ranges::copy(files_of(block, replicas), std::back_inserter(files));
  }
  return files;
}

}  // namespace

std::set<fs::path> files_of(const MemoryBlock& block, int replicas) {
  std::set<fs::path> files;
  for (int replica = 0; replica < replicas && !block.file.empty(); ++replica) {
    if (block.is_at(replica)) files.insert(block.file_of(replica));
  }
  return files;
}

std::vector<fs::path> files_read_by(const Scenario& scenario) {
  const ClusterOptions& cluster = scenario.cluster;
  std::vector<fs::path> files =
      files_in({&cluster.memory, &scenario.expect.memory}, cluster.replicas);
  if (extension_of(cluster.profile.name) == ".toml")
    files.push_back(fs::path(scenario.name).parent_path() / cluster.profile.name);
  return files;
}

std::vector<fs::path> files_saved_by(const Scenario& scenario) {
  return files_in({&scenario.saves}, scenario.cluster.replicas);
}

}  // namespace ubft
