#include "models/roce/fabric.hpp"

namespace ubft::roce {

bool Endpoint::land(Packet& packet, std::uint64_t address) {
  const Bytes bytes = packet.payload;
  if (packet.partly_landed || bytes.size() < 2 || !tears.chance(fabric->profile.torn_probability)) {
    memory->write(address, bytes);
    return true;
  }
  // Nothing orders the bytes of a message, so either part may be first.
  const std::size_t cut = 1 + tears.below(bytes.size() - 1);
  if (tears.chance(0.5)) {
    memory->write(address, bytes.first(cut));
  } else {
    memory->write(address + cut, bytes.subspan(cut));
  }
  packet.partly_landed = true;
  packet.lands_at = fabric->now + fabric->profile.torn_delay;
  return false;
}

}  // namespace ubft::roce
