// Internal. Just enough of Verilog's syntax to see how a variable is used.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace ubft {

/// Preprocessed text as tokens, with whole operators and numbers, and without directives or delays.
class Syntax {
 public:
  using Index = std::ptrdiff_t;

  /// From `first` up to, but not including, `end`.
  struct Span {
    Index first = 0, end = 0;
  };

  explicit Syntax(std::string_view preprocessed);

  [[nodiscard]] Index size() const { return std::ssize(tokens_); }
  /// Outside the text, every token is a semicolon.
  [[nodiscard]] std::string_view at(Index index) const;
  [[nodiscard]] bool is(Index index, std::initializer_list<std::string_view> words) const;
  [[nodiscard]] std::string text(Span span) const;

  /// 1 for an opening bracket, -1 for a closing one, and otherwise 0.
  [[nodiscard]] int nesting(Index index) const;
  /// The next token in `direction`, which is 1 or -1, with a bracket taken as one token.
  [[nodiscard]] Index past(Index index, int direction) const;

  /// Empty if there is no such module.
  [[nodiscard]] Span module(std::string_view name) const;
  /// The innermost bracket that is open at `index`, looking no further back than `first`.
  [[nodiscard]] std::optional<Index> bracket_around(Index index, Index first) const;
  /// The `=` or `<=` of the statement that holds `index`, if that statement assigns. `first` is
  /// some earlier token outside any bracket.
  [[nodiscard]] std::optional<Index> assignment_around(Index index, Index first) const;

 private:
  [[nodiscard]] bool ends_a_case_item(Index sign) const;

  std::vector<std::string_view> tokens_;
};

}  // namespace ubft
