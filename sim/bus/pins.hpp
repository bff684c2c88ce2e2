// Pointers to a verilated model's ports, so that transactors need not know its class.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

#include "models/base/bits.hpp"
#include "sim/bus/port_list.hpp"

namespace ubft {

using Wire = std::uint8_t;  // how Verilator stores one bit

/// A port of up to 64 bits, whose width only the design knows. An absent one reads as 0.
class Pin {
 public:
  Pin() = default;
  template <typename Storage>
  requires std::is_unsigned_v<Storage> Pin(Storage& storage, unsigned width)
      : storage_(&storage), bytes_(sizeof(Storage)), mask_(low_bits(width)) {}

  Pin(MutableBytes storage, unsigned width)
      : storage_(storage.data()), bytes_(storage.size()), mask_(low_bits(width)) {}

  [[nodiscard]] MutableBytes storage() const {
    return {static_cast<std::uint8_t*>(storage_), bytes_};
  }

  [[nodiscard]] std::uint64_t get() const {
    if (bytes_ == 1) return *static_cast<std::uint8_t*>(storage_);
    if (bytes_ == 8) return *static_cast<std::uint64_t*>(storage_);
    if (bytes_ == 4) return *static_cast<std::uint32_t*>(storage_);
    return bytes_ == 2 ? *static_cast<std::uint16_t*>(storage_) : 0;
  }

  /// Verilator needs the bits past the width to be 0.
  void set(std::uint64_t value) const {
    value &= mask_;
    if (bytes_ == 1) {
      *static_cast<std::uint8_t*>(storage_) = static_cast<std::uint8_t>(value);
    } else if (bytes_ != 0) {
      std::memcpy(storage_, &value, bytes_);
    }
  }

 private:
  void* storage_ = nullptr;
  std::size_t bytes_ = 0;
  std::uint64_t mask_ = 0;
};

/// A port of any width, such as TUSER. An absent one is empty.
struct Signal {
  MutableBytes bytes;  // only those that hold its bits
  unsigned width = 0;

  /// Verilator needs the bits past the width to be 0.
  void trim() const {
    if (width % 8 != 0) bytes.back() &= static_cast<std::uint8_t>(low_bits(width % 8));
  }
};

/// One AXI4-Stream port. `keep` and `last` are optional.
struct StreamPins {
  MutableBytes data;
  Wire* valid = nullptr;
  Wire* ready = nullptr;
  MutableBytes keep;
  Wire* last = nullptr;
};

/// One AXI4 master, with 4 to 64 bytes of data.
///
/// A master that only writes leaves `ar` and `r` empty, and one that only reads `aw`, `w` and `b`.
/// A channel needs only its valid, its ready, and its address or data. Without the other pins, a
/// burst is INCR with ID 0 and one beat as wide as the bus, and a beat writes every lane it may
/// use.
struct AxiPins {
  struct Address {
    Wire *valid = nullptr, *ready = nullptr;
    Pin id, address;
    std::uint8_t *len = nullptr, *size = nullptr, *burst = nullptr;
    Pin lock, cache, prot, qos, region;
    Signal user;
  };
  struct Read {
    Wire *valid = nullptr, *ready = nullptr;
    Pin id;
    MutableBytes data;
    std::uint8_t* resp = nullptr;
    Wire* last = nullptr;
    Signal user;
  };
  struct Write {
    Wire *valid = nullptr, *ready = nullptr;
    MutableBytes data;
    Pin strobe;
    Wire* last = nullptr;
    Signal user;
  };
  struct Response {
    Wire *valid = nullptr, *ready = nullptr;
    Pin id;
    std::uint8_t* resp = nullptr;
    Signal user;
  };

  Address ar;
  Read r;
  Address aw;
  Write w;
  Response b;
};

}  // namespace ubft

// clang-format off

/// The pins `<name>_tdata`, `_tvalid` and `_tready` of a verilated model.
#define UBFT_STREAM_PINS(model, name)                                                     \
  ::ubft::StreamPins{::ubft::bytes_of((model).name##_tdata), &(model).name##_tvalid,      \
                     &(model).name##_tready}

/// The same, with `_tkeep` and `_tlast`.
#define UBFT_PACKET_PINS(model, name)                                                     \
  ::ubft::StreamPins{::ubft::bytes_of((model).name##_tdata), &(model).name##_tvalid,      \
                     &(model).name##_tready, ::ubft::bytes_of((model).name##_tkeep),      \
                     &(model).name##_tlast}

/// The pins `<name>_araddr`, `<name>_rdata` and so on.
#define UBFT_AXI_PINS(model, name, id_bits)                                               \
  ::ubft::AxiPins{                                                                        \
      UBFT_AXI_ADDRESS_PINS(model, name##_ar, id_bits),                                   \
      {&(model).name##_rvalid, &(model).name##_rready, {(model).name##_rid, id_bits},     \
       ::ubft::bytes_of((model).name##_rdata), &(model).name##_rresp,                     \
       &(model).name##_rlast},                                                            \
      UBFT_AXI_ADDRESS_PINS(model, name##_aw, id_bits),                                   \
      {&(model).name##_wvalid, &(model).name##_wready,                                    \
       ::ubft::bytes_of((model).name##_wdata), {(model).name##_wstrb, 64},                \
       &(model).name##_wlast},                                                            \
      {&(model).name##_bvalid, &(model).name##_bready, {(model).name##_bid, id_bits},     \
       &(model).name##_bresp}}

#define UBFT_AXI_ADDRESS_PINS(model, channel, id_bits)                                    \
  {&(model).channel##valid, &(model).channel##ready, {(model).channel##id, id_bits},      \
   {(model).channel##addr, 64}, &(model).channel##len, &(model).channel##size,            \
   &(model).channel##burst}

// clang-format on
