// Internal. Commands and their options are data. Only command_line.cpp sees CLI11, which is slow to
// compile, and a program links only the commands that it lists.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "models/base/error.hpp"

namespace ubft::cli {

struct Option {
  /// Where an option's value is stored. A list is separated by commas for an option, and by spaces
  /// for an operand.
  using Target =
      std::variant<bool*, std::string*, std::optional<std::string>*, std::vector<std::string>*>;

  std::string name;  // without dashes for an operand
  Target target;
  std::string value;  // the value's name in --help
  std::string help;   // if empty, the option is internal and hidden
  bool is_required = false;
  std::string needs;  // an earlier option that this one requires
};

inline Option required(Option option) {
  option.is_required = true;
  return option;
}

inline Option needing(std::string other, Option option) {
  option.needs = std::move(other);
  return option;
}

struct Command {
  std::string name;
  std::string help;
  std::vector<Option> options;
  /// Runs the command, and owns the options' targets. Throws InputError for exit code 2 and
  /// EnvironmentError for exit code 3.
  std::function<ExitCode()> action;
  std::string parent;  // an earlier command, which has no action
};

/// The whole program. It reports errors itself.
ExitCode run_command_line(const std::vector<Command>& commands, int argc, char** argv);

}  // namespace ubft::cli
