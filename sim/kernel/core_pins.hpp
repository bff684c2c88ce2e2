// Internal. A core's ports, each with the role that its description gives it.
#pragma once

#include <algorithm>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "sim/bus/axi_lite.hpp"
#include "sim/bus/pins.hpp"
#include "sim/checkers/roles.hpp"

namespace ubft {

/// A stream, or with the role kMemory an AXI4 master.
struct CorePort {
  Port role = Port::kOther;
  std::string name;  // a stream's role's, if it has one, and otherwise its prefix
  bool core_sends = false;
  StreamPins stream;
  AxiPins master;
  PortList signals;  // of a stream
};

/// One thing that the host does after reset.
struct StartStep {
  enum class Kind { kWrite, kPoll, kSetPin };

  Kind kind = Kind::kWrite;
  std::uint64_t address = 0;
  Pin pin;
  std::uint64_t value = 0;
  std::uint32_t mask = ~0U;  // of a poll
  bool means_done = false;   // likewise
};

/// How the host starts a core, and learns that it is done.
struct HostPins {
  std::optional<AxiLitePins> control;
  std::vector<StartStep> start;
  Pin done;
  /// Of Vitis's block protocol, on a core that can be done.
  Pin ap_start, ap_ready;
};

/// What a core says of itself. A core without them says 0.
struct StatusPins {
  Pin view, slow, ignored, left_behind, decided_slowly;
};

struct CorePins {
  struct FurtherClock {
    Wire* pin = nullptr;
    double ratio = 1;  // its cycles for each of the first clock's
  };

  struct Reset {
    Wire* pin = nullptr;
    bool is_high = false;
  };

  Wire* clk = nullptr;
  std::vector<FurtherClock> further_clocks;
  std::vector<Reset> resets;
  std::vector<CorePort> ports;  // in the order of their roles
  HostPins host;
  StatusPins status;

  /// The first with that role, if any.
  [[nodiscard]] const CorePort* find(Port role) const {
    const auto found = std::ranges::find(ports, role, &CorePort::role);
    return found != ports.end() ? &*found : nullptr;
  }

  [[nodiscard]] const CorePort& operator[](Port role) const {
    if (const CorePort* port = find(role)) return *port;
    throw std::out_of_range("the core has no such port");
  }
};

}  // namespace ubft
