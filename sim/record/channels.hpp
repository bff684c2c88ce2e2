#pragma once

#include <string>
#include <vector>

#include "sim/kernel/core_pins.hpp"

namespace ubft {

/// Internal. One valid/ready pair of a core, with the signals that it qualifies.
struct Channel {
  static constexpr std::size_t kPerMaster = 5;

  Port role = Port::kOther;
  std::size_t index = 0;  // among the masters' channels: AR, R, AW, W and B of each
  std::string name;
  bool core_sends = false;
  const Wire* valid = nullptr;
  const Wire* ready = nullptr;
  const Wire* last = nullptr;  // optional
  Bytes data;
  Bytes side;  // keep, strobe, response or length

  /// The model at its other end.
  [[nodiscard]] std::string_view peer() const { return role_of(role).peer; }
};

/// In the order of the ports.
std::vector<Channel> channels_of(const CorePins& pins);

}  // namespace ubft
