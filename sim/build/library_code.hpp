// Internal. Which files Verilator writes depends on the RTL, and CMake must know them beforehand.
// So they are gathered into two: fast.cpp has what runs every cycle, and slow.cpp the rest.
#pragma once

#include <map>

#include "sim/build/request.hpp"
#include "sim/build/verilator.hpp"

namespace ubft {

/// Writes those two, and sources.d with what they depend on. It takes a class for each size.
///
/// A native class gets ubft_ports_of(). For an engine, each class gets `ModelMaker make_<class>()`
/// and the library gets `void add_<name>(std::vector<ModelMaker>&)`, in the namespace ubft.
void write_library_code(const Request& request, const std::map<int, VerilatedClass>& classes,
                        const std::filesystem::path& folder);

}  // namespace ubft
