#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace ubft {

/// The queue pair on which node `from` reaches node `to`, unless a core says otherwise. Two nodes
/// may be joined by several, which are told apart by their `channel`.
constexpr std::uint32_t queue_pair_number(int nodes, int from, int to, int channel = 0) {
  return static_cast<std::uint32_t>((channel * nodes + from) * (nodes - 1) +
                                    (to < from ? to : to - 1));
}

/// A row per node, with the number of its queue pair to each node. A node's entry for itself is
/// ignored. With several channels, a row lists all nodes for channel 0, then for channel 1, and so
/// on.
using QueuePairTable = std::vector<std::vector<std::uint32_t>>;

inline constexpr int kMostChannels = 4;

inline QueuePairTable usual_queue_pairs(int nodes, int channels) {
  QueuePairTable table(static_cast<std::size_t>(nodes));
  int from = 0;
  for (std::vector<std::uint32_t>& row : table) {
    for (int place = 0; place < channels * nodes; ++place)
      row.push_back(queue_pair_number(nodes, from, place % nodes, place / nodes));
    ++from;
  }
  return table;
}

/// One node's queue pairs.
class QueuePairNumbers {
 public:
  struct FarEnd {
    int peer = 0;
    int channel = 0;
  };

  /// An empty table gives the usual numbers, for one channel.
  QueuePairNumbers(int nodes, int node, const QueuePairTable& table) {
    const QueuePairTable rows = table.empty() ? usual_queue_pairs(nodes, 1) : table;
    const std::vector<std::uint32_t>& row = rows.at(static_cast<std::size_t>(node));
    channels_ = static_cast<int>(row.size() / rows.size());
    for (std::size_t place = 0; place < row.size(); ++place) {
      const FarEnd end{static_cast<int>(place % rows.size()),
                       static_cast<int>(place / rows.size())};
      if (end.peer == node || end.peer >= nodes) continue;
      numbers_.push_back(row[place]);
      ends_.push_back(end);
    }
  }

  [[nodiscard]] const std::vector<std::uint32_t>& all() const { return numbers_; }
  [[nodiscard]] int channels() const { return channels_; }

  /// Returns nothing if `qpn` is not one of this node's queue pairs.
  [[nodiscard]] std::optional<FarEnd> far_end_of(std::uint32_t qpn) const {
    for (std::size_t index = 0; index < numbers_.size(); ++index) {
      if (numbers_[index] == qpn) return ends_[index];
    }
    return {};
  }
  [[nodiscard]] std::optional<int> peer_of(std::uint32_t qpn) const {
    const std::optional<FarEnd> end = far_end_of(qpn);
    return end ? std::optional(end->peer) : std::nullopt;
  }

 private:
  std::vector<std::uint32_t> numbers_;
  std::vector<FarEnd> ends_;
  int channels_ = 1;
};

}  // namespace ubft
