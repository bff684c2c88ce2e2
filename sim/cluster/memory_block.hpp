#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "models/host/memory.hpp"

namespace ubft {

struct ClusterOptions;
struct CoreTraits;

/// Bytes at one address of a replica's memory, for the host to load, save or compare.
struct MemoryBlock {
  static constexpr std::uint64_t kLargest = 256 << 20;

  /// Without one, each replica has such a block.
  std::optional<int> replica;
  std::uint64_t address = 0;
  /// An argument or a region, whose value is added to the address.
  std::string base;
  /// Where the contents do not give it.
  std::uint64_t size = 0;

  /// Its contents: raw bytes, from a file in whose name `{replica}` stands for the replica's
  /// number, or else 32-bit words.
  std::filesystem::path file;
  std::vector<std::uint32_t> words;

  std::string place;  // internal: its file and line

  /// The rest is internal, and throws InputError.
  [[nodiscard]] bool is_at(int node) const { return replica.value_or(node) == node; }
  [[nodiscard]] std::filesystem::path file_of(int node) const;
  [[nodiscard]] std::vector<std::uint8_t> contents_at(int node) const;
  /// For `length` bytes, which must lie where the core may use them. The options are resolved.
  [[nodiscard]] std::uint64_t address_at(int node, std::uint64_t length, const Memory& memory,
                                         const ClusterOptions& options,
                                         const CoreTraits& core) const;
};

}  // namespace ubft
