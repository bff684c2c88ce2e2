#pragma once

#include <array>
#include <bit>

#include "sim/bus/stream.hpp"

namespace ubft {

/// As large as Verilator's storage: one integer up to 64 bits, and 32-bit words past that.
template <std::size_t Width>
using Port = std::array<std::uint8_t,
                        (Width <= 64 ? std::bit_ceil((Width + 7) / 8) : (Width + 31) / 32 * 4)>;

/// Stands in for a verilated model with one stream.
template <std::size_t Width>
struct StreamWires {
  Port<Width> s_tdata{};
  Port<(Width + 7) / 8> s_tkeep{};
  Wire s_tvalid = 0, s_tready = 0, s_tlast = 0;

  StreamPins pins() { return UBFT_PACKET_PINS(*this, s); }
};

}  // namespace ubft
