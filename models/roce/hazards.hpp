// Internal. Checks that fail where the real stack behind a profile would go wrong. Each failure
// says what the real stack would do, and how to avoid it. The model itself keeps working correctly.
#pragma once

#include "models/roce/fabric.hpp"

namespace ubft::roce {

/// A read as its responder knows it.
struct ServedRead {
  std::uint64_t address = 0;
  std::uint32_t length = 0;
};

// In the first three functions, `end` is the responder's end of the queue pair.

void fail_read_behind_write(const Endpoint& end, const ServedRead& read);
void fail_write_behind_read(const Endpoint& end, const ServedRead& read);
void fail_read_during_writes(const Endpoint& end, const ServedRead& read, std::uint64_t beats);
void fail_lost_reads(const Fabric& fabric, int node, int peer);

}  // namespace ubft::roce
