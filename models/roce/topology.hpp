#pragma once

#include <cstdint>
#include <optional>

namespace ubft {

/// The queue pair on which node `from` reaches node `to`.
constexpr std::uint32_t queue_pair_number(int nodes, int from, int to) {
  return static_cast<std::uint32_t>(from * (nodes - 1) + (to < from ? to : to - 1));
}

/// The node at the far end of `qpn`, if that is one of node `from`'s queue pairs.
constexpr std::optional<int> peer_of(int nodes, int from, std::uint32_t qpn) {
  const std::int64_t index = std::int64_t{qpn} - std::int64_t{from} * (nodes - 1);
  if (index < 0 || index >= nodes - 1) return {};
  return static_cast<int>(index < from ? index : index + 1);
}

}  // namespace ubft
