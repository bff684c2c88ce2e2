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
  Port<(Width + 7) / 8> s_tstrb{};
  Wire s_tid = 0, s_tdest = 0;
  Port<70> s_tuser{};

  StreamPins pins() { return UBFT_PACKET_PINS(*this, s); }

  StreamPins pins_with_sidebands() {
    StreamPins all = pins();
    all.strb = {bytes_of(s_tstrb), (Width + 7) / 8};
    all.id = {bytes_of(s_tid), 3};
    all.dest = {bytes_of(s_tdest), 8};
    all.user = {bytes_of(s_tuser).first(9), 70};
    return all;
  }
};

}  // namespace ubft
