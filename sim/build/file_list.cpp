#include "sim/build/file_list.hpp"

#include <cstdlib>

#include "models/base/error.hpp"
#include "models/base/format.hpp"
#include "models/base/text.hpp"
#include "models/io/escape.hpp"
#include "models/io/files.hpp"
#include "sim/build/strings.hpp"

namespace ubft {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kLargestList = 1 << 20;
constexpr std::size_t kMostLists = 256;

/// Removes comments without changing any line's number.
std::string without_comments(std::string_view text) {
  std::string kept;
  while (!text.empty()) {
    const bool starts_word = kept.empty() || std::isspace(static_cast<unsigned char>(kept.back()));
    std::size_t size = 1;
    if (starts_word && (text.starts_with("//") || text.starts_with('#'))) {
      size = text.find_first_of("\r\n");
    } else if (starts_word && text.starts_with("/*")) {
      size = between(text, "/*", "*/").size() + 4;
      kept.append(static_cast<std::size_t>(std::ranges::count(text.substr(0, size), '\n')), '\n');
    } else {
      const bool is_lone_return = text.starts_with('\r') && !text.starts_with("\r\n");
      kept += is_lone_return ? '\n' : text.front();
    }
    text.remove_prefix(std::min(size, text.size()));
  }
  return kept;
}

/// Quotes hold a word together. They are kept only in a define, whose value may be a string.
std::vector<std::string> words_of(std::string_view line) {
  std::vector<std::string> words(1);
  bool is_quoted = false;
  for (const char letter : line) {
    std::string& word = words.back();
    if (letter == '"') is_quoted = !is_quoted;
    if (!is_quoted && std::isspace(static_cast<unsigned char>(letter))) {
      words.emplace_back();
    } else if (letter != '"' || word.starts_with("+define+") || word.starts_with("-D")) {
      word += letter;
    }
  }
  std::erase(words, "");
  std::erase(words, "\\");  // a lone backslash only continues the line
  return words;
}

/// Replaces $NAME, ${NAME} and $(NAME).
std::string with_variables(std::string_view text) {
  const std::size_t start = text.find('$');
  if (start == std::string_view::npos) return std::string(text);
  std::string_view rest = text.substr(start + 1);
  const std::size_t bracket = rest.starts_with('{') || rest.starts_with('(') ? 1 : 0;
  rest.remove_prefix(bracket);
  const std::string name(rest.begin(), std::ranges::find_if_not(rest, is_word_letter));
  const char* value = std::getenv(name.c_str());
  if (value == nullptr) throw InputError("the environment has no variable " + quote(name));
  rest.remove_prefix(std::min(name.size() + bracket, rest.size()));
  return std::string(text.substr(0, start)) + value + with_variables(rest);
}

bool is_there(const fs::path& path) {
  std::error_code unreachable;
  return fs::exists(path, unreachable);
}

fs::path path_in(const fs::path& folder, std::string_view word) {
  if (is_there(folder / word)) return (folder / word).lexically_normal();
  std::string name = with_variables(word);
  std::ranges::replace(name, '\\', '/');
  fs::path path = (folder / name).lexically_normal();
  if (is_there(path)) return path;
  throw InputError(fmt::format("{} does not exist; a list's paths start at its own folder",
                               printable(path.string())));
}

void read_line(std::string_view line, const fs::path& folder, Rtl& rtl) {
  if (!line.empty() && is_there(folder / line)) return rtl.add_source(path_in(folder, line));
  const std::vector<std::string> words = words_of(line);
  bool follows_option = false;
  for (auto word = words.begin(); word != words.end(); ++word) {
    const auto operand = [&] {
      if (word + 1 == words.end()) throw InputError(*word + " needs a path after it, on its line");
      return path_in(folder, *++word);
    };
    if (*word == "-f" || *word == "-F") {
      read_file_list(operand(), rtl);
    } else if (*word == "-v") {
      rtl.add_source(operand());
    } else if (*word == "-y" || *word == "-I" || *word == "-incdir") {
      rtl.add_include_folder(operand());
    } else if (word->starts_with("-I")) {
      rtl.add_include_folder(path_in(folder, word->substr(2)));
    } else if (word->starts_with("+incdir+")) {
      for (const std::string_view name : split_at('+', std::string_view(*word).substr(8)))
        rtl.add_include_folder(path_in(folder, name));
    } else if (word->starts_with('-') || word->starts_with('+')) {
      rtl.options.push_back(*word);
      follows_option = word->starts_with('-');
    } else if (follows_option && !fs::path(*word).has_extension()) {
      rtl.options.push_back(*word);
    } else {
      rtl.add_source(path_in(folder, *word));
    }
  }
}

}  // namespace

void read_file_list(const fs::path& list, Rtl& rtl) {
  if (std::ranges::count(rtl.lists, list) > 0) return;
  if (rtl.lists.size() == kMostLists)
    throw InputError(fmt::format("more than the limit of {} lists", kMostLists));
  rtl.lists.push_back(list);

  const std::string text = without_comments(without_byte_order_mark(read_file(list, kLargestList)));
  if (text.find('\0') != std::string::npos)
    throw InputError(list.string() + ": it is not text in UTF-8; save it as that");
  int number = 0;
  for (const std::string_view line : split_at('\n', text)) {
    ++number;
    try {
      read_line(trimmed(line), list.parent_path(), rtl);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}:{}: {}", list.string(), number, error.what()));
    }
  }
}

}  // namespace ubft
