// Internal. What CMake asks of ubft-verilate. cmake/Arguments.cmake writes the request as a file
// with one key and value per line.
#pragma once

#include "sim/build/rtl.hpp"

namespace ubft {

struct Request {
  std::filesystem::path verilator;
  Rtl rtl;
  /// Verilator options that shape the generated C++. Lint and synthesis do not need them.
  std::vector<std::string> model_options;
  /// The class is V<name>, or V<name>_<size> for each size that a description declares.
  std::string name;
  /// The core's description, which gives the top module and the sizes, and adds to the options.
  std::filesystem::path core;
  /// A description of which only `timers` is used.
  std::filesystem::path timers;
  /// "Native" or "SystemC", for a core that a cluster runs.
  std::string engine;
  /// The cluster size to verilate for, if there is no description.
  int replicas = 0;
  /// The preprocessed sources with generated mutants in them, to verilate in their place.
  std::filesystem::path planted;

  static Request read(const std::filesystem::path& file);
};

}  // namespace ubft
