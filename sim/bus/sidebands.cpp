#include "sim/bus/sidebands.hpp"

#include <algorithm>
#include <stdexcept>

namespace ubft::internal {

bool has_sidebands(const StreamPins& pins) {
  return std::ranges::any_of(kSidebands,
                             [&](const Sideband& it) { return (pins.*it.pin).width > 0; });
}

void sample_sidebands(const StreamPins& pins, bool was_stalled, Sidebands& held,
                      const Scope& scope) {
  for (const auto& [name, pin, value, stable] : kSidebands) {
    const Bytes now = (pins.*pin).bytes;
    std::vector<std::uint8_t>& before = held.*value;
    if (was_stalled && !std::ranges::equal(now, before)) {
      scope
          .fail(stable, "{} changed from {} to {} during a stall", name, to_hex(before),
                to_hex(now))
          .field(name, to_hex(before), to_hex(now));
    }
    before.assign(now.begin(), now.end());
  }
  if (was_stalled || pins.keep.empty()) return;
  for (std::size_t i = 0; i < held.strb.size(); ++i) {
    if ((held.strb[i] & ~pins.keep[i]) == 0) continue;
    scope.fail("axis.tkeep_tstrb", "tstrb is {}, which marks bytes that tkeep {} does not",
               to_hex(held.strb), to_hex(pins.keep.first(held.strb.size())));
    return;
  }
}

void require_fit(const StreamPins& pins, const Sidebands& values) {
  for (const auto& [name, pin, value, stable] : kSidebands) {
    const std::vector<std::uint8_t>& bytes = values.*value;
    for (std::size_t bit = (pins.*pin).width; bit < bytes.size() * 8; ++bit) {
      if (!bit_of(bytes, bit)) continue;
      throw std::invalid_argument(fmt::format("{} does not fit the stream's {} bits of {}",
                                              to_hex(bytes), (pins.*pin).width, name));
    }
  }
}

void drive_sidebands(const StreamPins& pins, const Sidebands& values, Bytes keep) {
  for (const Sideband& it : kSidebands) {
    const bool follows_keep = it.value == &Sidebands::strb && values.strb.empty();
    const Bytes value = follows_keep ? keep : Bytes(values.*it.value);
    const MutableBytes pin = (pins.*it.pin).bytes;
    for (std::size_t i = 0; i < pin.size(); ++i) pin[i] = i < value.size() ? value[i] : 0;
  }
}

void scribble_sidebands(const StreamPins& pins, Random& garbage) {
  for (const Sideband& it : kSidebands) {
    garbage.scribble((pins.*it.pin).bytes);
    (pins.*it.pin).trim();
  }
}

}  // namespace ubft::internal
