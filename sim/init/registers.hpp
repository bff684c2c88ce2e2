// Internal. What a host writes to a kernel's AXI4-Lite slave to start it.
#pragma once

#include <optional>

#include "sim/init/sources.hpp"

namespace ubft {

struct Register {
  std::string name;
  std::uint64_t address = 0;
  unsigned bits = 32;
  /// Empty where the map does not say.
  std::optional<bool> is_pointer;
};

struct RegisterMap {
  std::filesystem::path file;
  bool is_guessed = false;
  /// Whether register 0 holds ap_start and ap_done, as in HLS.
  bool has_start = false;
  std::vector<Register> arguments;
};

inline constexpr std::size_t kMostRegisters = 100;
inline constexpr unsigned kWidestRegister = 1024;

/// Reads the register map from the kernel's XML, or else from comments by HLS or by the RTL's
/// author. `slave` is the prefix of the pins. Throws InputError if the XML describes the kernel
/// wrongly.
std::optional<RegisterMap> find_registers(const Sources& sources, const std::string& slave);

/// Nothing if the file describes no kernel of that name.
std::optional<RegisterMap> read_kernel_xml(const std::filesystem::path& file,
                                           const std::string& kernel);

}  // namespace ubft
