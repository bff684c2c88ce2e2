#pragma once

#include <filesystem>
#include <string>

namespace ubft {

/// The text with each path under `folder` made relative to that.
inline std::string without(const std::filesystem::path& folder, std::string text) {
  const std::string prefix = folder / "";
  for (auto at = text.find(prefix); at != std::string::npos; at = text.find(prefix, at))
    text.erase(at, prefix.size());
  return text;
}

}  // namespace ubft
