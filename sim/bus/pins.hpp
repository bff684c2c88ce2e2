// Pointers to a verilated model's ports, so that transactors need not know its class.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

#include "models/base/bits.hpp"
#include "sim/bus/port_list.hpp"

namespace ubft {

using Wire = std::uint8_t;  // how Verilator stores one bit

/// A port of up to 64 bits, whose width is known only at run time. An absent port reads as 0.
class Pin {
 public:
  Pin() = default;
  template <typename Storage>
  requires std::is_unsigned_v<Storage> Pin(Storage& storage, unsigned width)
      : storage_(&storage), bytes_(sizeof(Storage)), mask_(low_bits(width)) {}

  Pin(MutableBytes storage, unsigned width)
      : storage_(storage.data()), bytes_(storage.size()), mask_(low_bits(width)) {}

  [[nodiscard]] bool exists() const { return bytes_ != 0; }
  [[nodiscard]] MutableBytes storage() const {
    return {static_cast<std::uint8_t*>(storage_), bytes_};
  }

  [[nodiscard]] std::uint64_t get() const {
    if (bytes_ == 1) return *static_cast<std::uint8_t*>(storage_);
    if (bytes_ == 8) return *static_cast<std::uint64_t*>(storage_);
    if (bytes_ == 4) return *static_cast<std::uint32_t*>(storage_);
    return bytes_ == 2 ? *static_cast<std::uint16_t*>(storage_) : 0;
  }

  /// Masks the value, since Verilator needs the bits past the width to be 0.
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
  MutableBytes bytes;  // only the bytes that hold the signal's bits
  unsigned width = 0;

  /// Verilator needs the bits past the width to be 0.
  void trim() const {
    if (width % 8 != 0) bytes.back() &= static_cast<std::uint8_t>(low_bits(width % 8));
  }
};

/// One AXI4-Stream port. `keep` and the members after it are optional.
struct StreamPins {
  MutableBytes data;
  Wire* valid = nullptr;
  Wire* ready = nullptr;
  MutableBytes keep;
  Wire* last = nullptr;
  unsigned width = 0;  // of the data
  Signal strb, id, dest, user;
};

/// One AXI4 master, with 4 to 64 bytes of data.
///
/// A write-only master leaves `ar` and `r` empty. A read-only master leaves `aw`, `w` and `b`
/// empty. A channel needs only its valid, its ready, and its address or data. Without the other
/// pins, a burst is INCR with ID 0 and one beat as wide as the bus, and a beat writes every lane it
/// may use.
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

namespace internal {

/// For the macros below. These throw InputError.
StreamPins stream_pins(const PortList& ports, std::string_view prefix, bool is_packet);
AxiPins axi_pins(const PortList& ports, std::string_view prefix);

}  // namespace internal
}  // namespace ubft

// On a model from ubft_verilate(), these macros match names case-insensitively, read widths from
// the ports, allow optional signals to be missing, and add the sidebands that the model drives. Any
// other model must have exactly the members that the macros name. Use DesignPins to also find
// lanes, and the sidebands of an input stream.
//
// clang-format off

/// The pins `<name>_tdata`, `_tvalid` and `_tready` of a verilated model.
#define UBFT_STREAM_PINS(model, name)                                                            \
  UBFT_PINS_BY_NAME_OR(model, 0, stream_pins(ubft_ports_of(ubft_it), #name, false),              \
    ::ubft::StreamPins{::ubft::bytes_of(ubft_it.name##_tdata), &ubft_it.name##_tvalid,           \
                       &ubft_it.name##_tready})

/// The same, with `_tkeep` and `_tlast`.
#define UBFT_PACKET_PINS(model, name)                                                            \
  UBFT_PINS_BY_NAME_OR(model, 0, stream_pins(ubft_ports_of(ubft_it), #name, true),               \
    ::ubft::StreamPins{::ubft::bytes_of(ubft_it.name##_tdata), &ubft_it.name##_tvalid,           \
                       &ubft_it.name##_tready, ::ubft::bytes_of(ubft_it.name##_tkeep),           \
                       &ubft_it.name##_tlast})

/// The pins `<name>_araddr`, `<name>_rdata` and so on.
#define UBFT_AXI_PINS(model, name, id_bits)                                                      \
  UBFT_PINS_BY_NAME_OR(model, id_bits, axi_pins(ubft_ports_of(ubft_it), #name),                  \
    ::ubft::AxiPins{                                                                             \
        UBFT_AXI_ADDRESS_PINS(ubft_it, name##_ar, ubft_id_bits),                                 \
        {&ubft_it.name##_rvalid, &ubft_it.name##_rready, {ubft_it.name##_rid, ubft_id_bits},     \
         ::ubft::bytes_of(ubft_it.name##_rdata), &ubft_it.name##_rresp, &ubft_it.name##_rlast},  \
        UBFT_AXI_ADDRESS_PINS(ubft_it, name##_aw, ubft_id_bits),                                 \
        {&ubft_it.name##_wvalid, &ubft_it.name##_wready, ::ubft::bytes_of(ubft_it.name##_wdata), \
         {ubft_it.name##_wstrb, 64}, &ubft_it.name##_wlast},                                     \
        {&ubft_it.name##_bvalid, &ubft_it.name##_bready, {ubft_it.name##_bid, ubft_id_bits},     \
         &ubft_it.name##_bresp}})

/// Internal.
#define UBFT_PINS_BY_NAME_OR(model, id_bits, by_name, ...)                                       \
  [](auto& ubft_it, [[maybe_unused]] unsigned ubft_id_bits) {                                    \
    if constexpr (requires { ubft_ports_of(ubft_it); }) {                                        \
      return ::ubft::internal::by_name;                                                          \
    } else {                                                                                     \
      return __VA_ARGS__;                                                                        \
    }                                                                                            \
  }(model, id_bits)

#define UBFT_AXI_ADDRESS_PINS(model, channel, id_bits)                                           \
  {&(model).channel##valid, &(model).channel##ready, {(model).channel##id, id_bits},             \
   {(model).channel##addr, 64}, &(model).channel##len, &(model).channel##size,                   \
   &(model).channel##burst}

// clang-format on
