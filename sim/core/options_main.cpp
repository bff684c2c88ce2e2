// Internal. `ubft-core-options CORE_TOML REPLICAS` prints what ubft_add_simulator() must tell
// Verilator, an option a line, or nothing if that size needs no model of its own.
#include <fmt/format.h>

#include "sim/core/description.hpp"

int main(int argc, char** argv) try {
  if (argc != 3) throw ubft::InputError("usage: ubft-core-options CORE_TOML REPLICAS");
  const ubft::CoreDescription core(ubft::TomlTable::read(argv[1]), argv[1]);
  const auto replicas = static_cast<int>(ubft::parse_unsigned(argv[2], 7));
  if (core.model_for(replicas) != replicas) return 0;
  fmt::print("--top-module\n{}\n", core.top);
  if (!core.replicas_parameter.empty()) fmt::print("-G{}={}\n", core.replicas_parameter, replicas);
  for (const std::string& option : core.verilator_options) fmt::print("{}\n", option);
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return ubft::exit_code_for(error);
}
