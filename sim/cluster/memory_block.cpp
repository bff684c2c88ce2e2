#include "sim/cluster/memory_block.hpp"

#include <algorithm>

#include "models/base/error.hpp"
#include "models/base/format.hpp"
#include "models/io/files.hpp"
#include "sim/cluster/options.hpp"

namespace ubft {
namespace {

[[noreturn]] void refuse(const MemoryBlock& block, std::string_view cause) {
  throw InputError(fmt::format("{}{}{}", block.place, block.place.empty() ? "" : ": ", cause));
}

std::uint64_t base_of(const MemoryBlock& block, int node, const ClusterOptions& options,
                      const CoreTraits& core) {
  if (block.base.empty()) return 0;
  std::vector<std::string_view> names;
  for (const Argument& argument : options.arguments) {
    if (argument.name == block.base) return argument.value.at(node);
    names.push_back(argument.name);
  }
  for (const auto& [name, base] : core.region_bases) {
    if (name == block.base) return base;
    names.push_back(name);
  }
  refuse(block, unknown_name("argument or region", block.base, names));
}

}  // namespace

std::filesystem::path MemoryBlock::file_of(int node) const {
  constexpr std::string_view kMark = "{replica}";
  std::string name = file;
  for (std::size_t at = name.find(kMark); at != std::string::npos; at = name.find(kMark))
    name.replace(at, kMark.size(), std::to_string(node));
  return name;
}

std::vector<std::uint8_t> MemoryBlock::contents_at(int node) const {
  if (file.empty()) {
    const auto* first = reinterpret_cast<const std::uint8_t*>(words.data());
    return {first, first + words.size() * sizeof(std::uint32_t)};
  }
  try {
    const std::string bytes = read_file(file_of(node), kLargest);
    if (bytes.empty()) throw InputError(file_of(node).string() + " is empty");
    return {bytes.begin(), bytes.end()};
  } catch (const InputError& error) {
    refuse(*this, error.what());
  }
}

std::uint64_t MemoryBlock::address_at(int node, std::uint64_t length, const Memory& memory,
                                      const ClusterOptions& options, const CoreTraits& core) const {
  const std::uint64_t first = base_of(*this, node, options, core) + address;
  if (memory.core_may_use(first, length)) return first;
  refuse(*this, fmt::format("the block of {} bytes at {:#x} is {}", length, first,
                            memory.why_out_of_range(first, length)));
}

}  // namespace ubft
