#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace ubft {

/// The queue pair on which node `from` reaches node `to`, unless a core says otherwise.
constexpr std::uint32_t queue_pair_number(int nodes, int from, int to) {
  return static_cast<std::uint32_t>(from * (nodes - 1) + (to < from ? to : to - 1));
}

/// A row per node, with its queue pair to each node; its own entry is ignored.
using QueuePairTable = std::vector<std::vector<std::uint32_t>>;

/// One node's queue pairs.
class QueuePairNumbers {
 public:
  /// An empty table gives the usual numbers.
  QueuePairNumbers(int nodes, int node, const QueuePairTable& table) : node_(node) {
    for (int peer = 0; peer < nodes; ++peer) {
      if (peer == node) continue;
      numbers_.push_back(
          table.empty()
              ? queue_pair_number(nodes, node, peer)
              : table.at(static_cast<std::size_t>(node)).at(static_cast<std::size_t>(peer)));
    }
  }

  [[nodiscard]] const std::vector<std::uint32_t>& all() const { return numbers_; }

  /// The node at the far end of `qpn`, if that is one of them.
  [[nodiscard]] std::optional<int> peer_of(std::uint32_t qpn) const {
    int index = 0;
    for (const std::uint32_t number : numbers_) {
      if (number == qpn) return index < node_ ? index : index + 1;
      ++index;
    }
    return {};
  }

 private:
  int node_;
  std::vector<std::uint32_t> numbers_;
};

}  // namespace ubft
