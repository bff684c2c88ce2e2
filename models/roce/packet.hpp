// Internal. One RoCEv2 packet of a reliable connection.
#pragma once

#include <cstdint>
#include <vector>

#include "models/base/time.hpp"

namespace ubft::roce {

enum class Opcode : std::uint8_t {
  kWriteFirst = 0x06,
  kWriteMiddle = 0x07,
  kWriteLast = 0x08,
  kWriteOnly = 0x0a,
  kReadRequest = 0x0c,
  kResponseFirst = 0x0d,
  kResponseMiddle = 0x0e,
  kResponseLast = 0x0f,
  kResponseOnly = 0x10,
  kAcknowledge = 0x11,
  /// Made by a user's stack: the payload is the whole IPv4 packet.
  kOpaque = 0xff,
};

enum class Syndrome : std::uint8_t {
  kAck = 0x1f,  // with no credit count
  kSequenceError = 0x60,
  kRemoteAccessError = 0x62,
};

/// Both ends count packets without wrapping. Only these low bits cross the wire, as the PSN.
inline constexpr std::uint32_t kPsnMask = 0xff'ffff;

/// The full packet count nearest to `near` whose low bits are `psn`.
constexpr std::uint64_t unwrap(std::uint32_t psn, std::uint64_t near) {
  return near + ((psn - near + 0x80'0000) & kPsnMask) - 0x80'0000;
}

/// How many packets a message of `length` bytes takes. An empty message takes one.
constexpr std::uint32_t packets_for(std::uint32_t length, std::uint32_t mtu) {
  return length <= mtu ? 1 : (length - 1) / mtu + 1;
}

struct Packet {
  Opcode opcode = Opcode::kAcknowledge;
  std::uint32_t psn = 0;
  std::uint64_t address = 0;           // RETH
  std::uint32_t length = 0;            // RETH
  Syndrome syndrome = Syndrome::kAck;  // AETH
  std::uint32_t messages = 0;          // AETH
  std::vector<std::uint8_t> payload;
  int sender = 0;
  int channel = 0;

  // Kept by the receiver.
  Picoseconds lands_at = 0;
  Picoseconds tear = 0;  // the delay between the two parts of a torn packet
  bool partly_landed = false;

  [[nodiscard]] bool is_request() const { return opcode <= Opcode::kReadRequest; }
  [[nodiscard]] bool is_ack() const {
    return opcode == Opcode::kAcknowledge && syndrome == Syndrome::kAck;
  }
  [[nodiscard]] bool answers_a_read() const {
    constexpr std::size_t kOpcodeAt = 28;  // in an IPv4 packet, behind the UDP header
    const bool is_inside = opcode == Opcode::kOpaque && payload.size() > kOpcodeAt;
    const Opcode code = is_inside ? Opcode{payload[kOpcodeAt]} : opcode;
    return code >= Opcode::kResponseFirst && code <= Opcode::kResponseOnly;
  }
  [[nodiscard]] bool has_reth() const {
    return opcode == Opcode::kWriteFirst || opcode == Opcode::kWriteOnly ||
           opcode == Opcode::kReadRequest;
  }
  [[nodiscard]] bool has_aeth() const { return !is_request() && opcode != Opcode::kResponseMiddle; }

  [[nodiscard]] std::size_t wire_bytes() const {
    constexpr std::size_t kEthernet = 38;              // preamble 8, header 14, FCS 4 and gap 12
    constexpr std::size_t kOverhead = kEthernet + 44;  // IPv4 20, UDP 8, BTH 12 and ICRC 4
    if (opcode == Opcode::kOpaque) return kEthernet + payload.size();
    return kOverhead + (has_reth() ? 16 : 0) + (has_aeth() ? 4 : 0) + (payload.size() + 3) / 4 * 4;
  }
};

}  // namespace ubft::roce
