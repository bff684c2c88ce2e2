// Internal. What each command does once its arguments are parsed. Each returns its exit code, and
// throws InputError or EnvironmentError for codes 2 and 3.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/base/error.hpp"

namespace ubft::cli {

/// The whole program. It reports errors itself.
ExitCode run_command_line(int argc, char** argv);

struct RunArguments {
  std::optional<std::string> scenario;
  std::optional<std::string> seed;
  std::string json;
  std::string log;
  bool log_memory = false;
  std::string waves;
  std::string power_up = "random";
  bool print_replicas = false;
};

ExitCode run_scenario(const RunArguments& arguments);
ExitCode list_checks();
ExitCode decode(const std::string& kind, const std::vector<std::string>& words);
ExitCode encode(const std::string& kind, const std::vector<std::string>& assignments);

}  // namespace ubft::cli
