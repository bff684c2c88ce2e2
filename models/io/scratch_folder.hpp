#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

#include "models/base/error.hpp"

namespace ubft {

/// Internal. A temporary folder, removed with all that is in it.
class ScratchFolder {
 public:
  ScratchFolder() {
    std::string name = std::filesystem::temp_directory_path() / "ubft-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) throw EnvironmentError("cannot make " + name);
    path_ = std::filesystem::absolute(name);
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace ubft
