#pragma once

#include <map>
#include <string>

#include "models/base/fifo.hpp"
#include "sim/checkers/observer.hpp"
#include "sim/kernel/design.hpp"

namespace ubft {

/// Internal. Describes beats of `m_axis_tx_data`. A beat's meaning depends on its destination
/// address, so this class must see the requests too.
class MessageNamer {
 public:
  explicit MessageNamer(const CoreDesign& design) : design_(&design) {}

  /// Empty for any other port.
  std::string operator()(const Transfer& transfer) {
    if (transfer.port == Port::kTxMeta)
      senders_[transfer.replica].post(Meta::unpack(transfer.data));
    if (transfer.port != Port::kTxData) return {};
    return design_->describe_message(transfer.data, senders_[transfer.replica].next_address());
  }

 private:
  struct Sender {
    struct Write {
      std::uint64_t address;
      std::uint64_t beats;
    };

    void post(const Meta& request) {
      const std::uint64_t gone = std::min(beats_ahead, request.beats());
      beats_ahead -= gone;
      if (gone < request.beats())
        writes.push({request.raddr + gone * Payload::kBytes, request.beats() - gone});
    }

    /// Nothing for a beat that is ahead of its request.
    std::optional<std::uint64_t> next_address() {
      if (writes.empty()) {
        ++beats_ahead;
        return {};
      }
      const std::uint64_t address = writes.front().address;
      writes.front().address += Payload::kBytes;
      if (--writes.front().beats == 0) writes.pop();
      return address;
    }

    Fifo<Write> writes;
    std::uint64_t beats_ahead = 0;
  };

  const CoreDesign* design_;
  std::map<int, Sender> senders_;
};

}  // namespace ubft
