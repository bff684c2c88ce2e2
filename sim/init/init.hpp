// Internal. `ubft-sim init`: see docs/building.md.
#pragma once

#include <string>
#include <vector>

namespace ubft {

struct InitArguments {
  std::vector<std::string> sources;
  std::string top;
  std::vector<std::string> empty_modules;
  std::string out = ".";
};

/// Writes a project, and gives the report for its user. Throws InputError, having written nothing.
std::string init_project(const InitArguments& arguments);

}  // namespace ubft
