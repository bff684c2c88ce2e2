// Internal. A top module's ports, sorted into buses and single pins.
#pragma once

#include "sim/build/model_header.hpp"

namespace ubft {

struct Buses {
  struct Stream {
    std::string prefix;  // with its index, if it is an element or a lane
    bool is_output = false;
    unsigned width = 0;
  };

  struct Axi {
    std::string prefix;
    unsigned address_bits = 0;
    bool has_bursts = false;
  };

  std::vector<Stream> streams;
  std::vector<Axi> masters, slaves;
  /// The ports that belong to no bus.
  std::vector<HeaderPort> inputs, outputs, inouts;

  explicit Buses(const std::vector<HeaderPort>& ports);
};

}  // namespace ubft
