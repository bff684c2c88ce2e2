#pragma once

#include "models/roce/network.hpp"

namespace ubft {

/// Internal. A host's batch of equal transfers between nodes 0 and 1, posted as fast as the stack
/// takes them. With one read, it is RecoNIC's read-and-compare test.
struct TransferJob {
  std::uint8_t op = Meta::kWrite;
  std::uint64_t bytes = 64;
  std::uint64_t count = 1;
  std::uint64_t inline_limit = 0;
  bool split = false;  // into requests that the profile takes
  std::uint64_t local_address = 4096;
  std::uint64_t remote_address = 4096;
  Picoseconds compare_at = kNever;  // kNever means once the network is quiet

  /// Throws InputError if the profile would refuse one of its requests.
  void require_legal(const Profile& profile) const;
};

/// Two nodes, each of whose memory is open to the other.
std::vector<std::vector<Region>> open_pair(const Profile& profile);

/// Fills the source, runs the job on an unused network, and compares the buffers. Returns the time
/// until the last byte landed, or nothing if a `transfer.*` check failed. The network must not be
/// advanced afterwards.
std::optional<Picoseconds> run_transfers(RoceNetwork& network, const TransferJob& job,
                                         const Scope& scope);

}  // namespace ubft
