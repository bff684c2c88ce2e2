#include "sim/init/registers.hpp"

#include <charconv>

#include "models/base/error.hpp"
#include "models/base/text.hpp"
#include "models/io/files.hpp"
#include "sim/build/strings.hpp"

namespace ubft {
namespace {

namespace fs = std::filesystem;

constexpr int kFoldersAbove = 4;
constexpr std::size_t kLargestSource = 256 << 20;

/// The files that the user named or that lie in the named folders, then those near the top module.
std::vector<fs::path> files_nearby(const Sources& sources, std::string_view ending) {
  std::vector<fs::path> files = sources.other_files;
  fs::path folder = sources.used.front();
  for (int above = 0; above <= kFoldersAbove; ++above) {
    folder = folder.parent_path();
    std::error_code unreachable;
    for (const fs::path& place : {folder, folder / "impl/kernel"}) {
      const std::set<fs::path> entries(fs::directory_iterator(place, unreachable), {});
      files.insert(files.end(), entries.begin(), entries.end());
    }
  }
  std::erase_if(files, [&](const fs::path& file) {
    return !lower_case(file.string()).ends_with(ending) || !fs::is_regular_file(file) ||
           !std::ifstream(file);
  });
  return files;
}

/// Each `0x10: text` in the comments, with the text up to the next such address.
std::vector<std::pair<std::uint64_t, std::string>> entries_in(std::string_view source) {
  std::vector<std::pair<std::uint64_t, std::string>> entries;
  for (const std::string_view line : split_at('\n', source)) {
    if (!trimmed(line).starts_with("//")) continue;
    for (std::string_view rest = line; !rest.empty();) {
      std::uint32_t address = 0;
      const char* end = rest.starts_with("0x")
                            ? std::from_chars(rest.begin() + 2, rest.end(), address, 16).ptr
                            : rest.begin();
      if (end > rest.begin() + 2 && trimmed({end, rest.end()}).starts_with(':')) {
        entries.emplace_back(address, "");
        rest = trimmed(rest.substr(rest.find(':') + 1));
      } else {
        if (!entries.empty()) entries.back().second += rest[0];
        rest.remove_prefix(1);
      }
    }
    if (!entries.empty()) entries.back().second += '\n';
  }
  return entries;
}

/// HLS writes `0x10 : Data signal of size` for each word, and its access on the next line. Others
/// write `0x10: size`.
RegisterMap read_comments(const fs::path& file) {
  RegisterMap map{.file = file, .is_guessed = true};
  for (const auto& [address, text] : entries_in(read_file(file, kLargestSource))) {
    const bool is_hls = text.starts_with("Data signal of ");
    if (is_hls || text.starts_with("Control signals")) map.is_guessed = false;
    if (address == 0 && holds(text, "ap_start")) map.has_start = true;

    const std::string name(is_hls ? trimmed(between(text, " of ", "\n"))
                                  : trimmed(text.substr(0, text.find_first_of(".,;(\n"))));
    if (is_hls ? !holds(text, "Write") : !map.is_guessed) continue;
    if (name.empty() || holds(name, " ") || is_one_of(name, {"reserved", "ap_start"})) continue;
    Register* last = map.arguments.empty() ? nullptr : &map.arguments.back();
    if (last != nullptr && last->name == name && address == last->address + last->bits / 8) {
      last->bits += 32;
    } else {
      map.arguments.push_back({name, address});
    }
  }
  return map;
}

}  // namespace

std::optional<RegisterMap> find_registers(const Sources& sources, const std::string& slave) {
  if (!sources.kernel_xml.empty()) {
    if (auto map = read_kernel_xml(sources.kernel_xml, sources.top)) return map;
    throw InputError(shell_path(sources.kernel_xml) + ": it has no <kernel> named " + sources.top +
                     " with <args>, or is larger than 1 MiB");
  }
  for (const fs::path& file : files_nearby(sources, ".xml")) {
    if (auto map = read_kernel_xml(file, sources.top)) return map;
  }

  // The slave s_axi_control is the module <top>_control_s_axi.
  const std::string own_file = lower_case(between(slave, "axi_", " ")) + "_s_axi.";
  std::vector<fs::path> files = sources.used;
  std::stable_partition(files.begin(), files.end(), [&](const fs::path& file) {
    return holds(lower_case(file.string()), own_file);
  });
  std::ranges::copy(files_nearby(sources, "/x" + lower_case(sources.top) + "_hw.h"),
                    std::back_inserter(files));

  std::optional<RegisterMap> guessed;
  for (const fs::path& file : files) {
    const RegisterMap map = read_comments(file);
    if (!map.is_guessed) return map;
    // Any file may have a comment about addresses. Trust only a comment that also mentions
    // ap_start.
    if (!guessed && map.has_start) guessed = map;
  }
  return guessed;
}

}  // namespace ubft
