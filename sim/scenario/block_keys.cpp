// The tables for the host: what it loads into memory, saves and compares.
#include <algorithm>
#include <utility>

#include "models/base/size.hpp"
#include "models/io/files.hpp"
#include "sim/scenario/scenario_files.hpp"
#include "sim/scenario/scenario_keys.hpp"

namespace ubft {
namespace {

namespace fs = std::filesystem;

/// Rejects a bad file while the scenario is read, rather than during the run.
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

KeyFormat<std::uint64_t> as_address() {
  return {as_integer(0, Memory::kAddressSpace - 1).read,
          [](std::uint64_t address) { return fmt::format("{:#x}", address); }};
}

/// A number, or text such as "4KiB".
KeyFormat<std::uint64_t> as_size() {
  const KeyFormat<std::uint64_t> bytes = as_integer(1, MemoryBlock::kLargest);
  return {[=](const TomlTable& table, std::string_view key) -> std::optional<std::uint64_t> {
            if (!table.is_text(key)) return bytes.read(table, key);
            const std::uint64_t size =
                table.at(key, [&] { return parse_size(*table.text(key), MemoryBlock::kLargest); });
            if (size == 0) table.refuse(key, "`size` must be at least 1");
            return size;
          },
          bytes.write};
}

KeyFormat<fs::path> as_file(const fs::path& folder) {
  return {
      [=](const TomlTable& table, std::string_view key) -> std::optional<fs::path> {
        const std::optional<std::string> name = table.text(key);
        if (name == "") table.refuse(key, "`file` must name a file");
        return name ? std::optional(folder / *name) : std::nullopt;
      },
      [=](const fs::path& file) {
        const fs::path whole = fs::absolute(file);
        return toml_string(
            (folder.empty() ? whole : whole.lexically_proximate(fs::absolute(folder))).string());
      }};
}

/// `address` is a number, or a name to which `offset` is added.
void address_keys(Keys& keys, MemoryBlock& block) {
  bool is_named = !block.base.empty();
  keys.check([&](const TomlTable& table) {
    is_named = table.is_text("address");
    block.place = table.place_of("address");
  });
  std::uint64_t offset = is_named ? std::exchange(block.address, 0) : 0;
  if (is_named) {
    keys("address", block.base, as_text(), Keys::kRequired);
  } else {
    keys("address", block.address, as_address(), Keys::kRequired);
  }
  keys("offset", offset, as_address(), is_named ? Keys::kOptional : Keys::kQuietIfZero);
  block.address += offset;
}

void require_one_content(const TomlTable& table, BlockUse use, int replicas) {
  const auto given = std::ranges::count(
      std::array{table.has("size"), table.has("file"), table.has("words")}, true);
  if (use == BlockUse::kSave) {
    table.require("size");
    table.require("file");
  } else if (use == BlockUse::kLoad && given != 1) {
    table.refuse("words", "a [[memory]] needs `file` or `words`, and not both");
  } else if (given != 1) {
    table.refuse("size",
                 "an [[expect.memory]] needs one of `file`, `words` and, to compare the replicas "
                 "with each other, `size`");
  } else if (table.has("size") && (table.has("replica") || replicas == 1)) {
    table.refuse("size", "one replica has no other to be compared with: give `file` or `words`");
  }
}

void check_contents(const TomlTable& table, const MemoryBlock& block, BlockUse use, int replicas) {
  if (table.has("words") && block.words.empty()) table.refuse("words", "`words` is empty");
  const std::set<fs::path> files = files_of(block, replicas);
  if (use != BlockUse::kSave) {
    for (const fs::path& file : files) table.at("file", [&] { require_raw_bytes(file); });
  } else if (!block.replica && replicas > 1 && files.size() == 1) {
    table.refuse("file", "every replica would write this file: put {replica} in its name");
  }
}

}  // namespace

Keys::RowsOf<MemoryBlock> block_keys(BlockUse use, int replicas, const fs::path& folder) {
  return [=](Keys& keys, MemoryBlock& block) {
    keys.check([&](const TomlTable& table) { require_one_content(table, use, replicas); });
    keys("replica", block.replica, as_replica(replicas));
    address_keys(keys, block);
    if (use != BlockUse::kLoad) keys("size", block.size, as_size(), Keys::kQuietIfZero);
    keys("file", block.file, as_file(folder), Keys::kQuietIfZero);
    if (use != BlockUse::kSave) keys("words", block.words, as_words(), Keys::kQuietIfZero);
    keys.check([&](const TomlTable& table) { check_contents(table, block, use, replicas); });
  };
}

}  // namespace ubft
