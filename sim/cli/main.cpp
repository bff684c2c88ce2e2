#include "sim/cli/commands.hpp"

int main(int argc, char** argv) {
  return ubft::cli::run_command_line(ubft::cli::all_commands(), argc, argv);
}
