// The program of `./dev run`, which should not wait for the other commands to be compiled.
#include "sim/cli/commands.hpp"

int main(int argc, char** argv) {
  return ubft::cli::run_command_line({ubft::cli::run_scenario_command()}, argc, argv);
}
