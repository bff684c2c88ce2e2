#include "sim/scenario/scenario_host.hpp"

#include <set>

#include "models/base/files.hpp"
#include "models/base/format.hpp"
#include "models/base/size.hpp"
#include "sim/scenario/scenario_faults.hpp"

namespace ubft {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostBlocks = 256;

std::set<fs::path> files_of(const MemoryBlock& block, int replicas) {
  std::set<fs::path> files;
  for (int replica = 0; replica < replicas && !block.file.empty(); ++replica) {
    if (block.is_at(replica)) files.insert(block.file_of(replica));
  }
  return files;
}

/// Says now what the run would say later.
void require_raw_bytes(const fs::path& file) {
  const std::string extension = extension_of(file);
  if (extension == ".hex" || extension == ".mem" || extension == ".coe" || extension == ".csv")
    throw InputError(file.string() + " is text, but memory takes raw bytes; or list `words`");
  std::error_code error;
  const std::uintmax_t size = fs::file_size(file, error);
  if (error) throw InputError(fmt::format("{}: cannot read: {}", file.string(), error.message()));
  if (size == 0) throw InputError(file.string() + " is empty");
  if (size > MemoryBlock::kLargest) {
    throw InputError(fmt::format("{} is over the limit of {}", file.string(),
                                 size_in_words(MemoryBlock::kLargest)));
  }
}

class BlockReader {
 public:
  BlockReader(const ClusterOptions& cluster, fs::path folder)
      : cluster_(&cluster), folder_(std::move(folder)) {}

  [[nodiscard]] MemoryBlock to_load(const TomlTable& table) const {
    table.allow_only({"replica", "address", "offset", "file", "words"});
    if (table.has("file") == table.has("words"))
      table.refuse("words", "a [[memory]] needs `file` or `words`, and not both");
    return with_contents(table);
  }

  [[nodiscard]] MemoryBlock to_save(const TomlTable& table) const {
    table.allow_only({"replica", "address", "offset", "size", "file"});
    table.require("size");
    table.require("file");
    MemoryBlock block = read(table);
    if (!block.replica && cluster_->replicas > 1 && files_of(block, cluster_->replicas).size() == 1)
      table.refuse("file", "every replica would write this file: put {replica} in its name");
    return block;
  }

  [[nodiscard]] MemoryBlock to_compare(const TomlTable& table) const {
    table.allow_only({"replica", "address", "offset", "size", "file", "words"});
    if (std::ranges::count(std::array{table.has("size"), table.has("file"), table.has("words")},
                           true) != 1) {
      table.refuse("size",
                   "an [[expect.memory]] needs one of `file`, `words` and, to compare the replicas "
                   "with each other, `size`");
    }
    if (table.has("size") && (table.has("replica") || cluster_->replicas == 1))
      table.refuse("size", "one replica has no other to be compared with: give `file` or `words`");
    return with_contents(table);
  }

 private:
  [[nodiscard]] MemoryBlock read(const TomlTable& table) const {
    table.require("address");
    MemoryBlock block{.replica = read_replica(table, *cluster_),
                      .place = table.place_of("address")};
    if (table.is_text("address")) {
      block.base = *table.text("address");
    } else {
      block.address = *table.integer("address", 0, Memory::kAddressSpace - 1);
    }
    block.address += table.integer("offset", 0, Memory::kAddressSpace - 1).value_or(0);
    if (table.is_text("size")) {
      block.size =
          table.at("size", [&] { return parse_size(*table.text("size"), MemoryBlock::kLargest); });
      if (block.size == 0) table.refuse("size", "`size` must be at least 1");
    } else {
      assign(block.size, table.integer("size", 1, MemoryBlock::kLargest));
    }
    if (const auto name = table.text("file")) block.file = folder_ / *name;
    if (table.text("file") == "") table.refuse("file", "`file` must name a file");
    assign(block.words, table.integers("words", UINT32_MAX));
    if (table.has("words") && block.words.empty()) table.refuse("words", "`words` is empty");
    return block;
  }

  [[nodiscard]] MemoryBlock with_contents(const TomlTable& table) const {
    MemoryBlock block = read(table);
    for (const fs::path& file : files_of(block, cluster_->replicas))
      table.at("file", [&] { require_raw_bytes(file); });
    return block;
  }

  const ClusterOptions* cluster_;
  fs::path folder_;
};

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

void read_memory_blocks(const TomlTable& file, const fs::path& folder, Scenario& scenario) {
  const BlockReader reader(scenario.cluster, folder);
  for (const TomlTable& table : file.tables("memory", kMostBlocks))
    scenario.cluster.memory.push_back(reader.to_load(table));
  for (const TomlTable& table : file.tables("save", kMostBlocks))
    scenario.saves.push_back(reader.to_save(table));
  if (const auto expect = file.table("expect")) {
    for (const TomlTable& table : expect->tables("memory", kMostBlocks))
      scenario.expect.memory.push_back(reader.to_compare(table));
  }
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
