#include "models/io/escape.hpp"

#include <algorithm>
#include <cctype>

#include "models/base/append.hpp"

namespace ubft {
std::string shell_word(std::string_view text) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("_-+./:,@").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  std::string quoted = "'";
  for (const char letter : text) quoted += letter == '\'' ? R"('\'')" : std::string(1, letter);
  return quoted + "'";
}

std::string printable(std::string_view text) {
  std::string safe;
  append(safe, text);
  for (char& letter : safe) {
    if (static_cast<unsigned char>(letter) < ' ' || letter == '\x7f') letter = '?';
  }
  return safe;
}

}  // namespace ubft
