// Internal. What CMake asks of ubft-verilate. cmake/Verilate.cmake writes it, a key and a value a
// line.
#pragma once

#include "sim/build/rtl.hpp"

namespace ubft {

struct Request {
  std::filesystem::path verilator;
  Rtl rtl;
  /// For Verilator: those that shape the C++, and that lint and synthesis do not need.
  std::vector<std::string> model_options;
  /// The class is V<name>, or V<name>_<size> for each size that a description declares.
  std::string name;
  /// A description, which gives the top module and the sizes, and adds to the options.
  std::filesystem::path core;
  /// "Native" or "SystemC", for a core that a cluster runs.
  std::string engine;
  /// What such a core is verilated for, if no description says.
  int replicas = 0;

  static Request read(const std::filesystem::path& file);
};

}  // namespace ubft
