// Internal. Every verilated model includes this header, so keep its includes few.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace ubft {

/// One port of a top module. Each element of an array port is a separate ModelPort, with a name
/// such as `m_tdata[1]`.
struct ModelPort {
  std::string_view name;
  bool is_input = false;
  unsigned width = 0;
  std::span<std::uint8_t> storage;
};

using PortList = std::vector<ModelPort>;

/// The size of a port in Verilator: one integer up to 64 bits, and 32-bit words past that.
constexpr std::size_t storage_bytes(std::size_t width) {
  return width <= 16 ? (width + 7) / 8 : (width + 31) / 32 * 4;
}

/// The bytes of a port of any width.
template <typename Storage>
std::span<std::uint8_t> bytes_of(Storage& port) {
  return {reinterpret_cast<std::uint8_t*>(&port), sizeof(Storage)};
}

}  // namespace ubft
