// Internal. Chooses the files that a top module needs, among the files, lists and folders that a
// user names.
#pragma once

#include "sim/build/verilator.hpp"

namespace ubft {

struct Sources {
  std::string top;
  bool top_is_guessed = false;
  /// What CMakeLists.txt names, in order. A `.f` list stays a list.
  std::vector<std::filesystem::path> listed;
  std::vector<std::filesystem::path> include_folders;
  /// The files that declare the top module and what it uses, the top's first.
  std::vector<std::filesystem::path> used;
  /// How many files of RTL the top module does not need.
  std::size_t unused = 0;
  /// What else was named, or lies in the folders.
  std::vector<std::filesystem::path> other_files;
  std::filesystem::path kernel_xml;  // if one was named
  std::vector<std::string> top_parameters;
  std::vector<std::string> debug_cores;  // without source
  std::vector<std::string> data_files;   // as the RTL names them

  [[nodiscard]] Rtl rtl() const;
};

/// Finds the top module if `top` is empty. Throws InputError.
Sources choose_sources(const std::vector<std::string>& named, const std::string& top,
                       const Verilator& verilator);

}  // namespace ubft
