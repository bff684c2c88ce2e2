// Internal. Keeps a user's text plain text, in a shell and on a terminal.
#pragma once

#include <string>
#include <string_view>

namespace ubft {

/// One word to a POSIX shell, whatever it holds.
std::string shell_word(std::string_view text);

/// With control characters replaced, so that it cannot steer a terminal.
std::string printable(std::string_view text);

}  // namespace ubft
