#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ubft {

/// Internal. Runs a program from PATH with no shell between, with its output to `output`.
/// Throws EnvironmentError if it fails, naming `package` if it is missing.
void run_program(std::vector<std::string> command, std::string_view package,
                 const std::string& output = "/dev/null");

}  // namespace ubft
