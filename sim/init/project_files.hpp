// Internal. The files of a new project in `folder`.
#pragma once

#include "sim/init/draft.hpp"
#include "sim/init/kernel.hpp"

namespace ubft {

inline constexpr const char* kFirstScenario = "scenarios/first.toml";

std::string simulator_name(const Kernel& kernel);

/// `package` is where CMake is to look for ubft-sim, and may be empty.
Draft cmake_file(const Kernel& kernel, const std::filesystem::path& folder,
                 const std::filesystem::path& package);
Draft core_file(const Kernel& kernel, const std::filesystem::path& folder);
Draft gate_file(const Kernel& kernel);
Draft scenario_file(const Kernel& kernel);

}  // namespace ubft
