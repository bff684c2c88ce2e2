#include "sim/bus/axi_slave.hpp"

#include <bit>
#include <stdexcept>

namespace ubft {

AxiSlave::AxiSlave(Memory& backing, const Scope& place, const AxiMemoryOptions& options,
                   std::string_view direction, std::size_t data_bytes)
    : memory(&backing),
      bus_bytes(data_bytes),
      habits(options.habits),
      error_probability(options.error_probability),
      outstanding(options.outstanding),
      room(options.outstanding),
      stalls(options.stalls, place.random(fmt::format("{} stalls", direction))),
      garbage(place.random(fmt::format("{} garbage", direction))),
      errors(place.random(fmt::format("{} errors", direction))),
      name(direction),
      scope(place) {
  if (bus_bytes < 4 || bus_bytes > 64 || !std::has_single_bit(bus_bytes)) {
    throw std::invalid_argument("AXI data must be 32, 64, 128, 256 or 512 bits wide");
  }
}

AxiResponse AxiSlave::refuse(const AxiBurst& burst) const {
  const std::uint64_t length = burst.end() - burst.begin();
  scope.fail("axi.address_in_range", "a {} of {} bytes at {:#x} is {}", name, length, burst.begin(),
             memory->why_out_of_range(burst.begin(), length));
  return AxiResponse::kDecodeError;
}

}  // namespace ubft
