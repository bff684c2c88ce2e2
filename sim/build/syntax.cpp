#include "sim/build/syntax.hpp"

#include "sim/build/strings.hpp"
#include "sim/build/tokens.hpp"

namespace ubft {
namespace {

bool joins(std::string_view left, std::string_view right) {
  if (left.end() != right.begin()) return false;
  if (left.ends_with('\'')) return is_word_letter(right[0]);
  if (right == "'") return is_word_letter(left.back());
  return is_one_of(
      {left.begin(), right.end()},
      {"==", "!=", "===", "!==", "<=", ">=", "&&", "||", "<<", ">>", "<<<", ">>>", "**",
       "++", "--", "+=",  "-=",  "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", "->"});
}

}  // namespace

Syntax::Syntax(std::string_view preprocessed) {
  for (const std::string_view token : tokens_of(preprocessed)) {
    if (token.starts_with("`line ")) continue;
    if (!tokens_.empty() && joins(tokens_.back(), token)) {
      tokens_.back() = {tokens_.back().begin(), token.end()};
    } else if (!tokens_.empty() && tokens_.back() == "#" && token != "(") {
      tokens_.pop_back();
    } else {
      tokens_.push_back(token);
    }
  }
}

std::string_view Syntax::at(Index index) const {
  return index >= 0 && index < size() ? tokens_[static_cast<std::size_t>(index)] : ";";
}

bool Syntax::is(Index index, std::initializer_list<std::string_view> words) const {
  return is_one_of(at(index), words);
}

std::string Syntax::text(Span span) const {
  std::string words;
  for (Index index = span.first; index < span.end; ++index) {
    if (index > span.first && at(index - 1).end() != at(index).begin()) words += ' ';
    words += at(index);
  }
  return words;
}

int Syntax::nesting(Index index) const {
  return static_cast<int>(is(index, {"(", "[", "{"})) -
         static_cast<int>(is(index, {")", "]", "}"}));
}

Syntax::Index Syntax::past(Index index, int direction) const {
  int depth = 0;
  do {
    depth += nesting(index) * direction;
    index += direction;
  } while (depth > 0 && index >= 0 && index < size());
  return index;
}

Syntax::Span Syntax::module(std::string_view name) const {
  Index first = 0;
  while (first < size() && (at(first) != "module" || at(first + 1) != name)) ++first;
  Index end = first;
  while (end < size() && at(end) != "endmodule") ++end;
  return {first, end};
}

std::optional<Syntax::Index> Syntax::bracket_around(Index index, Index first) const {
  for (--index; index >= first; index = past(index, -1)) {
    if (nesting(index) > 0) return index;
  }
  return {};
}

std::optional<Syntax::Index> Syntax::assignment_around(Index index, Index first) const {
  Index start = first;
  for (Index next = first; next <= index; next = past(next, 1)) {
    if (is(next, {";", ","})) start = next + 1;
  }
  for (; !is(start, {";", ",", "return", "property", "sequence", "let"}); start = past(start, 1)) {
    if (is(start, {"=", "<="}) && !ends_a_case_item(start)) return start;
  }
  return {};
}

/// As in `case (1) a <= b: ...`.
bool Syntax::ends_a_case_item(Index sign) const {
  int questions = 0;
  for (Index index = sign; at(index) != ";" && questions >= 0; index = past(index, 1))
    questions += static_cast<int>(at(index) == "?") - static_cast<int>(at(index) == ":");
  return questions < 0;
}

}  // namespace ubft
