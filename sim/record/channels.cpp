#include "sim/record/channels.hpp"

namespace ubft {
namespace {

Bytes byte(const std::uint8_t* pin) { return {pin, pin != nullptr ? 1U : 0U}; }

void add_master(std::vector<Channel>& channels, const CorePort& port, std::size_t& index) {
  const auto add = [&](const char* name, bool core_sends, const auto& it, const Wire* last,
                       Bytes data, Bytes side) {
    if (it.valid != nullptr) {
      channels.push_back(
          {port.role, index, port.name + name, core_sends, it.valid, it.ready, last, data, side});
    }
    ++index;
  };
  const auto& [ar, r, aw, w, b] = port.master;
  add(" AR", true, ar, nullptr, ar.address.storage(), byte(ar.len));
  add(" R", false, r, r.last, r.data, byte(r.resp));
  add(" AW", true, aw, nullptr, aw.address.storage(), byte(aw.len));
  add(" W", true, w, w.last, w.data, w.strobe.storage());
  add(" B", false, b, nullptr, {}, byte(b.resp));
}

}  // namespace

std::vector<Channel> channels_of(const CorePins& pins) {
  std::vector<Channel> channels;
  std::size_t index = 0;
  for (const CorePort& port : pins.ports) {
    const StreamPins& it = port.stream;
    if (port.role == Port::kMemory) {
      add_master(channels, port, index);
    } else {
      channels.push_back({port.role, 0, port.name, port.core_sends, it.valid, it.ready, it.last,
                          it.data, it.keep});
    }
  }
  return channels;
}

}  // namespace ubft
