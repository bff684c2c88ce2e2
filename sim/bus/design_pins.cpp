#include "sim/bus/design_pins.hpp"

#include "sim/bus/pin_finder.hpp"
#include "sim/bus/sidebands.hpp"

namespace ubft {
namespace {

constexpr const char* kDesign = "the design";

template <typename Pins>
Pins unless_problems(PinFinder& finder, const Pins& pins) {
  finder.throw_if_problems();
  return pins;
}

}  // namespace

DesignPins::DesignPins(PortList ports, std::function<void()> eval)
    : finder_(std::make_shared<PinFinder>(std::move(ports), kDesign)), eval_(std::move(eval)) {}

StreamPins DesignPins::stream(std::string_view prefix) {
  return unless_problems(*finder_, finder_->stream(prefix, {}));
}

AxiPins DesignPins::master(std::string_view prefix) {
  return unless_problems(*finder_, finder_->master(prefix));
}

void DesignPins::eval() {
  finder_->push_lanes();
  eval_();
  finder_->pull_lanes();
}

StreamPins internal::stream_pins(const PortList& ports, std::string_view prefix, bool is_packet) {
  PinFinder finder(ports, kDesign);
  StreamPins pins = unless_problems(
      finder,
      finder.stream(prefix, {.data = is_packet ? PinFinder::kAnyData : PinFinder::kAnyKeep}));
  if (!is_packet) {
    pins.keep = {};
    pins.last = nullptr;
  }
  // The caller may be driving an input's sidebands itself.
  if (finder.ports_of(prefix).front().is_input) {
    for (const Sideband& sideband : kSidebands) pins.*sideband.pin = {};
  }
  return pins;
}

AxiPins internal::axi_pins(const PortList& ports, std::string_view prefix) {
  PinFinder finder(ports, kDesign);
  return unless_problems(finder, finder.master(prefix));
}

}  // namespace ubft
