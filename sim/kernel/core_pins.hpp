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

/// A stream, or an AXI4 master if the role is kMemory.
struct CorePort {
  Port role = Port::kOther;
  std::string name;  // the role's name for a stream that has a role, or else the prefix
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
  bool means_done = false;   // for a poll: whether it waits for the core to be done
};

/// How the host starts a core, and learns that it is done.
struct HostPins {
  std::optional<AxiLitePins> control;
  std::vector<StartStep> start;
  Pin done;
  /// The pins of Vitis's block protocol, on a core that can signal that it is done.
  Pin ap_start, ap_ready;
};

/// A core's status outputs. An output that the core lacks reads as 0.
struct StatusPins {
  Pin view, slow, ignored, left_behind, decided_slowly;
};

struct CorePins {
  struct FurtherClock {
    Wire* pin = nullptr;
    double ratio = 1;  // cycles of this clock per cycle of the first clock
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
