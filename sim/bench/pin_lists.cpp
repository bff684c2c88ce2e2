#include "sim/bench/pin_lists.hpp"

#include <algorithm>

#include "sim/kernel/core_pins.hpp"

namespace ubft::bench {
namespace {

MutableBytes byte(std::uint8_t* pin) { return {pin, pin != nullptr ? 1U : 0U}; }

void add(PinList& list, const std::string& prefix,
         std::initializer_list<std::pair<const char*, MutableBytes>> pins) {
  for (const auto& [suffix, pin] : pins) {
    if (pin.empty()) continue;
    list.pins.push_back(pin);
    list.names.push_back(prefix + suffix);
  }
}

void add_stream(PinList& forward, PinList& backward, const std::string& name,
                const StreamPins& pins) {
  add(forward, name,
      {{"_tvalid", byte(pins.valid)},
       {"_tdata", pins.data},
       {"_tkeep", pins.keep},
       {"_tlast", byte(pins.last)}});
  add(backward, name, {{"_tready", byte(pins.ready)}});
}

void add_address(PinList& forward, const std::string& name, const AxiPins::Address& pins) {
  add(forward, name,
      {{"valid", byte(pins.valid)},
       {"id", pins.id.storage()},
       {"addr", pins.address.storage()},
       {"len", byte(pins.len)},
       {"size", byte(pins.size)},
       {"burst", byte(pins.burst)}});
}

void add_master(PinList& outputs, PinList& inputs, const AxiPins& pins) {
  const auto& [ar, r, aw, w, b] = pins;
  add_address(outputs, "m_axi_ar", ar);
  add_address(outputs, "m_axi_aw", aw);
  add(outputs, "m_axi_",
      {{"rready", byte(r.ready)},
       {"wvalid", byte(w.valid)},
       {"wdata", w.data},
       {"wstrb", w.strobe.storage()},
       {"wlast", byte(w.last)},
       {"bready", byte(b.ready)}});
  add(inputs, "m_axi_",
      {{"arready", byte(ar.ready)},
       {"rvalid", byte(r.valid)},
       {"rid", r.id.storage()},
       {"rdata", r.data},
       {"rresp", byte(r.resp)},
       {"rlast", byte(r.last)},
       {"awready", byte(aw.ready)},
       {"wready", byte(w.ready)},
       {"bvalid", byte(b.valid)},
       {"bid", b.id.storage()},
       {"bresp", byte(b.resp)}});
}

}  // namespace

PinLists::PinLists(const CorePins& pins) {
  add(inputs, "", {{"rst_n", byte(pins.resets.front().pin)}});
  for (const CorePort& port : pins.ports) {
    if (port.role == Port::kMemory) {
      add_master(outputs, inputs, port.master);
    } else if (port.core_sends) {
      add_stream(outputs, inputs, port.name, port.stream);
    } else {
      add_stream(inputs, outputs, port.name, port.stream);
    }
  }
}

std::vector<std::size_t> PinChanges::find(const PinList& list) {
  last_.resize(list.pins.size());
  std::vector<std::size_t> changed;
  for (std::size_t index = 0; index < list.pins.size(); ++index) {
    const Bytes pin = list.pins[index];
    if (std::ranges::equal(pin, last_[index])) continue;
    last_[index].assign(pin.begin(), pin.end());
    changed.push_back(index);
  }
  return changed;
}

}  // namespace ubft::bench
