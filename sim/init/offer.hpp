// Internal. Every file that a user's arguments hold, before any is chosen.
#pragma once

#include <set>

#include "sim/build/rtl.hpp"

namespace ubft {

struct Offer {
  /// All of the RTL. The headers of folders come first, so that their macros are known.
  Rtl rtl;
  std::vector<std::filesystem::path> lists;
  std::set<std::filesystem::path> in_lists;
  std::set<std::filesystem::path> in_folders;  // and named in no other way
  std::set<std::filesystem::path> header_folders;
  std::vector<std::filesystem::path> other_files;
  std::filesystem::path kernel_xml;  // if one was named

  /// Throws InputError.
  explicit Offer(const std::vector<std::string>& named);
};

}  // namespace ubft
