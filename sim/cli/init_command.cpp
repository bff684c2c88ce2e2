#include "models/base/format.hpp"
#include "sim/cli/commands.hpp"

namespace ubft::cli {

ExitCode init(const InitArguments& arguments) {
  fmt::print("{}", init_project(arguments));
  return kPassed;
}

}  // namespace ubft::cli
