// What moves on the five channels of an AXI4 port.
#pragma once

#include <algorithm>
#include <cstdint>

#include "models/base/bits.hpp"

namespace ubft {

enum class BurstType : std::uint8_t { kFixed, kIncrement, kWrap, kReserved };
enum class AxiResponse : std::uint8_t { kOkay = 0, kSlaveError = 2, kDecodeError = 3 };

/// A burst on AR or AW. `len`, `size` and the sidebands hold the raw values of the pins.
struct AxiBurst {
  std::uint64_t address = 0;
  std::uint32_t id = 0;
  std::uint8_t len = 0;
  std::uint8_t size = 0;
  BurstType type = BurstType::kIncrement;
  std::uint8_t lock = 0, cache = 0, prot = 0, qos = 0, region = 0;
  std::uint64_t user = 0;  // the low 64 bits of ARUSER or AWUSER

  /// Vitis HLS keeps AXI3's two bits of lock, of which AXI4 has only the lower.
  [[nodiscard]] bool exclusive() const { return has_bit(lock, 0); }
  [[nodiscard]] unsigned beats() const { return len + 1U; }
  [[nodiscard]] std::uint64_t beat_bytes() const { return std::uint64_t{1} << size; }
  [[nodiscard]] std::uint64_t aligned_address() const { return address & ~(beat_bytes() - 1); }

  /// The lowest address that the burst touches. end() is one past the highest.
  [[nodiscard]] std::uint64_t begin() const {
    return type == BurstType::kWrap ? address - address % (beat_bytes() * beats()) : address;
  }
  [[nodiscard]] std::uint64_t end() const {
    if (type == BurstType::kFixed) return aligned_address() + beat_bytes();
    return (type == BurstType::kWrap ? begin() : aligned_address()) + beat_bytes() * beats();
  }

  [[nodiscard]] std::uint64_t address_of(unsigned beat) const {
    if (beat == 0 || type == BurstType::kFixed) return address;
    const std::uint64_t next = aligned_address() + beat * beat_bytes();
    return next < end() ? next : next - beat_bytes() * beats();
  }

  /// A bit for each byte lane that a beat may use.
  [[nodiscard]] std::uint64_t lanes_of(unsigned beat, std::size_t bus_bytes) const {
    const std::uint64_t first = address_of(beat) & (bus_bytes - 1);
    const std::uint64_t past = std::min<std::uint64_t>((first | (beat_bytes() - 1)) + 1, bus_bytes);
    return low_bits(static_cast<unsigned>(past)) & ~low_bits(static_cast<unsigned>(first));
  }

  bool operator==(const AxiBurst&) const = default;
};

/// A beat on R.
struct AxiReadBeat {
  Bits<512> data;  // a narrower bus uses the first bytes
  std::uint32_t id = 0;
  AxiResponse response = AxiResponse::kOkay;
  bool last = false;
};

/// A beat on W. Unstrobed bytes are zero.
///
/// If the master lacks WSTRB or WLAST, `strobe` or `last` is derived from the burst on AW. A beat
/// that comes before its burst is offered on AW has every strobe set, and is last only if the
/// master lacks AWLEN.
struct AxiWriteBeat {
  Bits<512> data;
  std::uint64_t strobe = 0;
  bool last = false;
  std::uint64_t user = 0;  // the low 64 bits of WUSER
};

/// A response on B.
struct AxiWriteResponse {
  std::uint32_t id = 0;
  AxiResponse response = AxiResponse::kOkay;
};

/// The handshakes of one cycle. The pointers are valid until the next cycle.
struct AxiTransfers {
  const AxiBurst* ar = nullptr;
  const AxiReadBeat* r = nullptr;
  const AxiBurst* aw = nullptr;
  const AxiWriteBeat* w = nullptr;
  const AxiWriteResponse* b = nullptr;

  [[nodiscard]] bool any() const {
    return ar != nullptr || r != nullptr || aw != nullptr || w != nullptr || b != nullptr;
  }
};

}  // namespace ubft
