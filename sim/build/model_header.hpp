// Internal. Reads a top module's ports from the header that Verilator writes for it. That header is
// the only list of ports that every version of Verilator produces.
#pragma once

#include <string>
#include <vector>

#include "sim/bus/port_list.hpp"

namespace ubft {

/// A port, or one element of an array port.
struct HeaderPort {
  enum class Direction { kIn, kOut, kInout, kUnknown };

  std::string name;    // as in the RTL, such as `m_tdata[1]`
  std::string member;  // as in C++
  Direction direction = Direction::kUnknown;
  unsigned width = 0;
};

/// A newer Verilator gives the direction of an array only in a header for SystemC.
std::vector<HeaderPort> read_ports(std::string_view header);

/// The inputs and outputs, without storage. Their names are views of those in `ports`.
PortList to_port_list(const std::vector<HeaderPort>& ports);

}  // namespace ubft
