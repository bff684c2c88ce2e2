#pragma once

#include <sys/wait.h>

#include <cstdlib>

#include "models/base/format.hpp"
#include "tests/support/user_input.hpp"

namespace ubft {

/// Runs shell commands in a folder of their own, with `ubft-sim` and the mutants on the PATH.
class Shell : public InFolder {
 protected:
  struct Outcome {
    int code = 0;
    std::string out;
    std::string err;
  };

  Outcome run(const std::string& command) {
    create(".command", command);
    const int status = std::system(
        fmt::format(
            "cd '{0}' && PATH='{1}':'{1}/../mutants':$PATH bash .command >.out 2>.err </dev/null",
            folder.string(), std::filesystem::path(UBFT_SIM).parent_path().string())
            .c_str());
    return {WEXITSTATUS(status), contents(".out"), contents(".err")};
  }

  /// Each command with what it printed and its exit code, for a golden file.
  std::string transcript(std::initializer_list<std::string> commands) {
    std::string text;
    for (const std::string& command : commands) {
      const Outcome outcome = run(command);
      text += fmt::format("$ {}\n{}{}{}[{}]\n\n", command, outcome.out,
                          outcome.err.empty() ? "" : "(stderr) ", outcome.err, outcome.code);
    }
    return text;
  }
};

}  // namespace ubft
