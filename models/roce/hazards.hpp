// Internal. The checks that fail where a profile's real stack would go wrong. Each says what that
// stack would do, and how to avoid it. The model itself goes on as a sound stack would.
#pragma once

#include "models/roce/fabric.hpp"

namespace ubft::roce {

/// A read as its responder knows it.
struct ServedRead {
  std::uint64_t address = 0;
  std::uint32_t length = 0;
};

// The first three take the responder's end of the queue pair.

void fail_read_behind_write(const Endpoint& end, const ServedRead& read);
void fail_write_behind_read(const Endpoint& end, const ServedRead& read);
void fail_read_during_writes(const Endpoint& end, const ServedRead& read, std::uint64_t beats);
void fail_lost_reads(const Fabric& fabric, int node, int peer);

}  // namespace ubft::roce
