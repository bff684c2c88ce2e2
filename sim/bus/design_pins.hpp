#pragma once

#include <functional>
#include <memory>

#include "sim/bus/pins.hpp"

namespace ubft {

class PinFinder;

/// Finds the buses of a design that ubft_verilate() made, including their optional signals. Names
/// are case-insensitive. The prefix `m[1]` means element 1 of array ports, or lane 1 of ports that
/// hold several buses side by side.
class DesignPins {
 public:
  template <typename Design>
  explicit DesignPins(Design& design)
      : DesignPins(ubft_ports_of(design), [&design] { design.eval(); }) {}

  /// These throw InputError, with a line for each port that is missing or wrong.
  StreamPins stream(std::string_view prefix);
  AxiPins master(std::string_view prefix);

  /// Call this in place of the design's own eval(). It also copies lanes to and from their ports.
  void eval();

 private:
  DesignPins(PortList ports, std::function<void()> eval);

  std::shared_ptr<PinFinder> finder_;
  std::function<void()> eval_;
};

}  // namespace ubft
