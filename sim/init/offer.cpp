#include "sim/init/offer.hpp"

#include "models/base/error.hpp"
#include "models/base/format.hpp"
#include "models/io/escape.hpp"
#include "models/io/files.hpp"
#include "sim/build/strings.hpp"

namespace ubft {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostEntries = 20'000;

/// The files under `folder`, sorted by name. Skips hidden files and CMake build folders.
std::set<fs::path> files_under(const fs::path& folder) {
  std::set<fs::path> files;
  std::size_t entries = 0;
  for (fs::recursive_directory_iterator entry(folder,
                                              fs::directory_options::skip_permission_denied);
       entry != fs::recursive_directory_iterator(); ++entry) {
    if (++entries > kMostEntries) {
      throw InputError(fmt::format("{}: more than the limit of {} files; name the RTL's own folder",
                                   printable(folder.string()), kMostEntries));
    }
    const fs::path& path = entry->path();
    std::error_code unreachable;
    if (path.filename().string().starts_with('.') ||
        fs::exists(path / "CMakeCache.txt", unreachable)) {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file(unreachable)) {
      files.insert(path);
    }
  }
  return files;
}

}  // namespace

Offer::Offer(const std::vector<std::string>& named) {
  rtl.base = fs::current_path();
  std::vector<fs::path> found;
  for (const std::string& name : named) {
    std::error_code unreachable;
    if (!fs::exists(name, unreachable))
      throw InputError(printable(name) + ": there is no such file or folder");
    // Resolve links in the folder but not in the file's name, since a link may exist to rename the
    // file.
    const fs::path path = fs::is_directory(name) ? fs::canonical(name)
                                                 : fs::canonical(fs::absolute(name).parent_path()) /
                                                       fs::path(name).filename();
    if (fs::is_directory(path)) {
      header_folders.insert(path);
      std::ranges::copy(files_under(path), std::back_inserter(found));
    } else if (extension_of(path) == ".xml") {
      kernel_xml = path;
    } else if (name.ends_with("_hw.h") || is_one_of(extension_of(path), {".dat", ".mem", ".hex"})) {
      other_files.push_back(path);
    } else if (is_file_list(path)) {
      Rtl list;
      list.add_source(path);
      in_lists.insert(list.files.begin(), list.files.end());
      add_once(lists, path);
      rtl.add_source(path);
    } else {
      rtl.add_source(path);
    }
  }

  std::vector<fs::path> headers;
  for (const fs::path& file : found) {
    const std::string extension = extension_of(file);
    if (is_header(file)) header_folders.insert(file.parent_path());
    if (!is_one_of(extension, {".v", ".sv", ".vh", ".svh"})) {
      other_files.push_back(file);
    } else if (std::ranges::count(rtl.files, file) == 0 && in_folders.insert(file).second) {
      is_header(file) ? headers.push_back(file) : rtl.add_source(file);
    }
  }
  rtl.files.insert(rtl.files.begin(), headers.begin(), headers.end());
  for (const fs::path& folder : header_folders) rtl.add_include_folder(folder);
  if (rtl.files.empty()) throw InputError("the sources hold no .v or .sv file");
}

}  // namespace ubft
