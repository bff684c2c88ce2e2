#pragma once

#include <cstdint>
#include <map>

namespace ubft {

/// Internal. Finds the polls among the reads of one memory. A read is a poll if the same bytes were
/// read before, and nothing has been written to them since.
class PollFinder {
 public:
  /// Notes a read, and returns whether it is a poll.
  bool read(std::uint64_t begin, std::uint64_t end) {
    std::uint64_t& known_end = unchanged_[begin];
    const bool is_poll = end <= known_end;
    if (!is_poll) known_end = end;
    return is_poll;
  }

  void write(std::uint64_t begin, std::uint64_t end) {
    // No burst crosses a page, so a read that starts in an earlier page cannot reach `begin`.
    constexpr std::uint64_t kPage = 4096;
    auto it = unchanged_.lower_bound(begin - begin % kPage);
    while (it != unchanged_.end() && it->first < end)
      it = it->second > begin ? unchanged_.erase(it) : std::next(it);
  }

 private:
  std::map<std::uint64_t, std::uint64_t> unchanged_;  // where each read begins and ends
};

}  // namespace ubft
