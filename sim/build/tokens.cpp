#include "sim/build/tokens.hpp"

#include "sim/build/strings.hpp"

namespace ubft {
namespace {

bool is_name_letter(char letter) { return is_word_letter(letter) || letter == '$'; }

std::size_t token_size(std::string_view text) {
  if (text.starts_with("/*")) return between(text, "/*", "*/").size() + 4;
  if (text.starts_with("::")) return 2;
  if (text.starts_with("`line ") || text.starts_with("`timescale") ||
      text.starts_with("`default_nettype") || text.starts_with("`pragma")) {
    return text.find('\n');
  }
  if (text[0] == '\\') return text.find_first_of(" \t\r\n");
  std::size_t size = 1;
  if (text[0] == '"') {
    while (size < text.size() && text[size] != '"' && text[size] != '\n')
      size += text[size] == '\\' ? 2U : 1U;
    return size + 1;
  }
  if (is_name_letter(text[0]) || text[0] == '`') {
    while (size < text.size() && is_name_letter(text[size])) ++size;
  }
  return size;
}

}  // namespace

bool is_name(std::string_view token) {
  return std::isalpha(static_cast<unsigned char>(token[0])) || token[0] == '_' || token[0] == '\\';
}

std::vector<std::string_view> tokens_of(std::string_view text) {
  std::vector<std::string_view> tokens;
  while (!text.empty()) {
    const std::string_view token = text.substr(0, token_size(text));
    text.remove_prefix(token.size());
    if (std::isspace(static_cast<unsigned char>(token[0])) || token.starts_with("/*")) continue;
    if (token[0] != '`' || token.starts_with("`line ")) tokens.push_back(token);
  }
  return tokens;
}

}  // namespace ubft
