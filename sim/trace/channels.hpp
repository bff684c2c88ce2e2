#pragma once

#include <string>
#include <vector>

#include "sim/checkers/observer.hpp"
#include "sim/core/design.hpp"

namespace ubft {

/// Internal. One valid and ready pair of a core, with what moves beside it.
struct Channel {
  std::string name;
  std::string_view peer;  // the model at its other end
  bool core_sends = false;
  const Wire* valid = nullptr;
  const Wire* ready = nullptr;
  const Wire* last = nullptr;  // optional
  Bytes data;
  Bytes side;  // keep, strobe, response or length
};

/// The six streams in the order of Port, then AR, R, AW, W and B of each master, then the
/// signer's streams.
std::vector<Channel> channels_of(const CorePins& pins, const CoreTraits& traits);

}  // namespace ubft
