#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ubft {

class OutputFile;

/// Internal. Runs a program from PATH, without a shell. If `output` is given, this process copies
/// the program's output there, since few programs notice a full disk. Throws EnvironmentError if
/// the program fails. If the program is missing, the error names `package`.
void run_program(std::vector<std::string> command, std::string_view package,
                 OutputFile* output = nullptr);

}  // namespace ubft
