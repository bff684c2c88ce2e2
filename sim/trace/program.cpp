#include "sim/trace/program.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>

#include "models/base/error.hpp"

namespace ubft {

void run_program(std::vector<std::string> command, std::string_view package,
                 const std::string& output) {
  std::vector<char*> arguments(command.size() + 1);
  std::ranges::transform(command, arguments.begin(), [](std::string& word) { return word.data(); });

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output.c_str(), O_WRONLY, 0);
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw EnvironmentError(fmt::format("cannot run {}: {}; it comes with the {} package",
                                       command[0], std::generic_category().message(error),
                                       package));
  }
  int status = 0;
  if (waitpid(child, &status, 0) != child || status != 0) {
    throw EnvironmentError(fmt::format("{} failed", command[0]));
  }
}

}  // namespace ubft
