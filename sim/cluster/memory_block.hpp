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

  /// If unset, the block applies to every replica.
  std::optional<int> replica;
  std::uint64_t address = 0;
  /// The name of an argument or a region, whose value is added to `address`.
  std::string base;
  /// The size in bytes, for a block whose contents do not determine it.
  std::uint64_t size = 0;

  /// The contents: raw bytes from `file`, or else 32-bit `words`. In the file's name, `{replica}`
  /// stands for the replica's number.
  std::filesystem::path file;
  std::vector<std::uint32_t> words;

  std::string place;  // internal: the file and line that defined the block

  /// The functions below are internal, and throw InputError.
  [[nodiscard]] bool is_at(int node) const { return replica.value_or(node) == node; }
  [[nodiscard]] std::filesystem::path file_of(int node) const;
  [[nodiscard]] std::vector<std::uint8_t> contents_at(int node) const;
  /// The block's address on `node`. All `length` bytes must lie in memory that the core may use.
  /// `options` must have its defaults filled in.
  [[nodiscard]] std::uint64_t address_at(int node, std::uint64_t length, const Memory& memory,
                                         const ClusterOptions& options,
                                         const CoreTraits& core) const;
};

}  // namespace ubft
