// Internal. The words and signs of preprocessed Verilog.
#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace ubft {

using Tokens = std::span<const std::string_view>;

/// Splits text into tokens. Drops blanks, Verilator's own comments, and directives other than
/// `line. An operator of several signs gives a token for each.
std::vector<std::string_view> tokens_of(std::string_view text);

bool is_name(std::string_view token);

}  // namespace ubft
