#include "models/io/program.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <memory>
#include <system_error>

#include "models/base/error.hpp"
#include "models/base/format.hpp"
#include "models/io/files.hpp"

namespace ubft {

void run_program(std::vector<std::string> command, std::string_view package, OutputFile* output) {
  std::vector<char*> arguments(command.size() + 1);
  std::ranges::transform(command, arguments.begin(), [](std::string& word) { return word.data(); });

  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    throw std::system_error(errno, std::generic_category(), "pipe");
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> printed(fdopen(ends[0], "r"), std::fclose);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (error != 0) {
    throw EnvironmentError(fmt::format("cannot run {}: {}; it comes with the {} package",
                                       command[0], std::generic_category().message(error),
                                       package));
  }
  std::array<char, 65'536> block{};
  while (const std::size_t size = std::fread(block.data(), 1, block.size(), printed.get())) {
    if (output != nullptr) output->write({block.data(), size});
  }
  int status = 0;
  if (waitpid(child, &status, 0) != child || status != 0) {
    throw EnvironmentError(fmt::format("{} failed", command[0]));
  }
}

}  // namespace ubft
