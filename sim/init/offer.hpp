// Internal. Every file that a user's arguments name or contain, before `init` chooses among them.
#pragma once

#include <set>

#include "sim/build/rtl.hpp"

namespace ubft {

struct Offer {
  /// All of the RTL. Headers found in folders come first, so that their macros are known.
  Rtl rtl;
  std::vector<std::filesystem::path> lists;
  std::set<std::filesystem::path> in_lists;
  std::set<std::filesystem::path> in_folders;  // files that were found only through a folder
  std::set<std::filesystem::path> header_folders;
  std::vector<std::filesystem::path> other_files;
  std::filesystem::path kernel_xml;  // if one was named

  /// Throws InputError.
  explicit Offer(const std::vector<std::string>& named);
};

}  // namespace ubft
