#include "sim/trace/channels.hpp"

namespace ubft {

std::vector<Channel> channels_of(const CorePins& pins, const CoreTraits& traits) {
  std::vector<Channel> channels;
  const auto add_stream = [&](Port port, const StreamPins& it, std::string_view peer,
                              bool core_sends) {
    channels.push_back({std::string(name_of(port)), peer, core_sends, it.valid, it.ready, it.last,
                        it.data, it.keep});
  };
  add_stream(Port::kInput, pins.input, "kvstore", false);
  add_stream(Port::kOutput, pins.output, "kvstore", true);
  add_stream(Port::kRemoteUpdate, pins.remote_update, "kvstore", true);
  add_stream(Port::kTxMeta, pins.tx_meta, "RoCE stack", true);
  add_stream(Port::kTxData, pins.tx_data, "RoCE stack", true);
  add_stream(Port::kTxStatus, pins.tx_status, "RoCE stack", false);

  for (std::size_t master = 0; master < pins.memory.size(); ++master) {
    const auto& [ar, r, aw, w, b] = pins.memory[master];
    const auto add = [&](const char* channel, bool core_sends, const auto& it, const Wire* last,
                         Bytes data, Bytes side) {
      channels.push_back({traits.masters[master] + channel, "memory", core_sends, it.valid,
                          it.ready, last, data, side});
    };
    add(" AR", true, ar, nullptr, ar.address.storage(), {ar.len, 1});
    add(" R", false, r, r.last, r.data, {r.resp, 1});
    add(" AW", true, aw, nullptr, aw.address.storage(), {aw.len, 1});
    add(" W", true, w, w.last, w.data, w.strobe.storage());
    add(" B", false, b, nullptr, {}, {b.resp, 1});
  }
  if (pins.signer) {
    add_stream(Port::kSignerRequest, pins.signer->request, "signer", true);
    add_stream(Port::kSignerReply, pins.signer->reply, "signer", false);
  }
  return channels;
}

}  // namespace ubft
