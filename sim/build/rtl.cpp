#include "sim/build/rtl.hpp"

#include <algorithm>
#include <cstdlib>

#include "models/base/error.hpp"
#include "models/io/escape.hpp"
#include "models/io/files.hpp"
#include "sim/build/file_list.hpp"
#include "sim/build/strings.hpp"

namespace ubft {

namespace fs = std::filesystem;

namespace {

/// Verilator replaces ${NAME} and $(NAME) in a path, and $NAME if the environment has it.
bool names_variable(std::string_view path) {
  const std::vector<std::string_view> parts = split_at('$', path);
  return !parts.empty() && std::any_of(parts.begin() + 1, parts.end(), [](std::string_view part) {
    const std::string name(part.begin(), std::ranges::find_if_not(part, is_word_letter));
    return part.starts_with('{') || part.starts_with('(') || std::getenv(name.c_str()) != nullptr;
  });
}

}  // namespace

void Rtl::add_source(const fs::path& file) {
  const std::string name = printable(file.string());
  const std::string extension = extension_of(file);
  if (name != file.string() || holds(name, "\"") || names_variable(name)) {
    throw InputError(name +
                     ": Verilator cannot read a path with a double quote, a control character or a "
                     "variable's name after $; rename it");
  }
  if (!fs::is_regular_file(file)) throw InputError(name + ": there is no such file");
  if (extension == ".vhd" || extension == ".vhdl") {
    throw InputError(name + ": Verilator reads no VHDL; HLS also writes Verilog, in syn/verilog");
  }
  if (is_file_list(file)) return read_file_list(file, *this);

  // Verilator 5.006 forgets where a file is, if the path has a space.
  if (is_header(file) || holds(name, " ")) add_include_folder(file.parent_path());
  add_once(files, file.lexically_normal());
}

void Rtl::add_include_folder(const fs::path& folder) {
  add_once(options, "-I" + folder.lexically_normal().string());
}

std::vector<fs::path> Rtl::search_folders() const {
  std::vector<fs::path> folders;
  std::string_view before;
  for (const std::string& option : options) {
    if (before == "-y") folders.push_back(base / option);
    if (option.starts_with("-I")) folders.push_back(base / option.substr(2));
    if (option.starts_with("+incdir+")) folders.push_back(base / option.substr(8));
    before = option;
  }
  return folders;
}

bool is_header(const fs::path& file) {
  return is_one_of(extension_of(file), {".vh", ".svh", ".h", ".inc", ".svi"});
}

bool is_file_list(const fs::path& file) { return extension_of(file) == ".f"; }

}  // namespace ubft
