#include <memory>

#include "models/base/format.hpp"
#include "sim/cli/commands.hpp"
#include "sim/init/init.hpp"

namespace ubft::cli {
namespace {

ExitCode init(const InitArguments& arguments) {
  fmt::print("{}", init_project(arguments));
  return kPassed;
}

}  // namespace

Command init_command() {
  const auto it = std::make_shared<InitArguments>();
  return {"init",
          "Write a project that simulates your kernel",
          {
              required({"SOURCE", &it->sources, "", "Files of RTL, .f lists or folders"}),
              {"--top", &it->top, "M", "The top module (default: the one that none uses)"},
              {"--empty", &it->empty_modules, "M,...", "Modules without source to do without"},
              {"--out", &it->out, "DIR", "The project's folder (default: this one)"},
          },
          [it] { return init(*it); }};
}

}  // namespace ubft::cli
