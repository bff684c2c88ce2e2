#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ubft {

class OutputFile;

/// Internal. Runs a program from PATH with no shell between. Its output goes to `output`, if given,
/// through this process, since few programs notice a full disk. Throws EnvironmentError if it
/// fails, naming `package` if it is missing.
void run_program(std::vector<std::string> command, std::string_view package,
                 OutputFile* output = nullptr);

}  // namespace ubft
