// Internal. Escapes a user's text so that neither a shell nor a terminal interprets it.
#pragma once

#include <string>
#include <string_view>

namespace ubft {

/// Quotes any text as one word for a POSIX shell.
std::string shell_word(std::string_view text);

/// Replaces control characters, so that the text cannot control a terminal.
std::string printable(std::string_view text);

}  // namespace ubft
