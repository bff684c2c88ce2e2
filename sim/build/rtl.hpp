// Internal. A user's RTL, as the files and options that Verilator is given.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace ubft {

struct Rtl {
  std::string top;
  std::vector<std::filesystem::path> files;
  std::vector<std::string> options;
  /// Modules without source. Each gets an empty stand-in.
  std::vector<std::string> empty_modules;
  /// The folder that relative paths in the options start from.
  std::filesystem::path base;
  /// Every `.f` list that was read.
  std::vector<std::filesystem::path> lists;

  /// Takes a file of RTL, a header or a `.f` list, by its absolute path. Throws InputError.
  void add_source(const std::filesystem::path& file);
  void add_include_folder(const std::filesystem::path& folder);

  /// Where Verilator looks for a module that no file declares.
  [[nodiscard]] std::vector<std::filesystem::path> search_folders() const;
};

bool is_header(const std::filesystem::path& file);
bool is_file_list(const std::filesystem::path& file);

}  // namespace ubft
