// Internal. Which files Verilator writes depends on the RTL, but CMake must know its sources
// beforehand. So Verilator's files are gathered into two: fast.cpp has the code that runs every
// cycle, and slow.cpp has the rest.
#pragma once

#include <map>

#include "sim/build/request.hpp"
#include "sim/build/timers.hpp"
#include "sim/build/verilator.hpp"

namespace ubft {

/// Writes fast.cpp, slow.cpp and their depfile, sources.d. `classes` has a class for each cluster
/// size.
///
/// A native class gets ubft_ports_of(). For an engine, each class gets `ModelMaker make_<class>()`
/// and the library gets `void add_<name>(std::vector<ModelMaker>&)`, in the namespace ubft.
void write_library_code(const Request& request, const std::map<int, VerilatedClass>& classes,
                        const std::vector<ProvedTimer>& timers,
                        const std::filesystem::path& folder);

}  // namespace ubft
