// The program behind `./dev run`. It has only `run`, so it builds without the other commands.
#include "sim/cli/commands.hpp"

int main(int argc, char** argv) {
  return ubft::cli::run_command_line({ubft::cli::run_scenario_command()}, argc, argv);
}
