// Internal. Our core's messages, as docs/protocol.md lays them out.
#pragma once

#include <string>

#include "models/base/bits.hpp"

namespace ubft::line {

enum class Kind : std::uint8_t { kRequest = 1, kRequestEcho, kLock, kLocked, kPromises };

inline constexpr unsigned kBatchSize = 6;
inline constexpr std::uint64_t kPrepare = 1;

inline constexpr Field kChecksum{"checksum", 0, 32};
inline constexpr Field kNumber{"number", 32, 32};
inline constexpr Field kKind{"kind", 508, 4};

inline constexpr Field kSerial{"serial", 64, 32};
inline constexpr Field kOrigin{"origin", 480, 4};
inline constexpr Field kSize{"size", 484, 4};
inline constexpr Field kView{"view", 488, 16};
inline constexpr Field kTopic{"topic", 504, 4};
constexpr Field value(unsigned index) { return {"value", 96 + 64 * index, 32}; }
constexpr Field group(unsigned index) { return {"group", 128 + 64 * index, 32}; }

inline constexpr Field kWillCertify{"will_certify", 64, 32};
inline constexpr Field kWillCommit{"will_commit", 96, 32};
inline constexpr Field kPromisesView{"view", 128, 16};

/// What kChecksum should hold.
std::uint32_t checksum_of(Bytes line);

/// Such as "LOCK 0 PREPARE view=0 origin=0 serial=0 values=[7] groups=[0]"; empty if it is none.
std::string describe(Bytes line);

}  // namespace ubft::line
