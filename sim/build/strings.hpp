// Internal. Small tools for the text that Verilator and its users write.
#pragma once

#include <algorithm>
#include <cctype>
#include <string>
#include <string_view>
#include <vector>

#include "models/base/text.hpp"

namespace ubft {

/// Keeps empty parts, except the one after a trailing separator.
inline std::vector<std::string_view> split_at(char separator, std::string_view text) {
  std::vector<std::string_view> parts;
  while (!text.empty()) {
    parts.push_back(text.substr(0, text.find(separator)));
    text.remove_prefix(std::min(parts.back().size() + 1, text.size()));
  }
  return parts;
}

template <typename Parts>
std::string joined(const Parts& parts, std::string_view separator) {
  std::string text;
  std::string_view before;
  for (const auto& part : parts) {
    text.append(before).append(part);
    before = separator;
  }
  return text;
}

inline bool holds(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// What lies after the first `open`, up to the next `close` or the end. Empty without `open`.
inline std::string_view between(std::string_view text, std::string_view open,
                                std::string_view close) {
  if (!holds(text, open)) return {};
  text.remove_prefix(text.find(open) + open.size());
  return text.substr(0, text.find(close));
}

inline std::string without(const std::string& part, std::string text) {
  for (auto at = text.find(part); at != std::string::npos; at = text.find(part, at))
    text.erase(at, part.size());
  return text;
}

inline bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

inline bool is_word_letter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

inline bool is_in_capitals(std::string_view name) {
  return !name.empty() &&
         name.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == std::string_view::npos;
}

template <typename Item>
void add_once(std::vector<Item>& items, const Item& item) {
  if (std::find(items.begin(), items.end(), item) == items.end()) items.push_back(item);
}

}  // namespace ubft
