#pragma once

#include "sim/kernel/diagnostician.hpp"
#include "sim/ubft/line.hpp"

namespace ubft {

/// Internal. Follows our core's slow path and view change from the records that its replicas send.
class SlowPathWatch {
 public:
  explicit SlowPathWatch(int replicas) : replicas_(static_cast<std::size_t>(replicas)) {}

  void on_sent(const TrackedRequest& request);

  /// The first step that a quorum of correct replicas has not taken; empty if none has begun.
  [[nodiscard]] Diagnostician::Finding explain_hang(std::uint32_t faulty) const;

  /// What a request did for this slot. Its steps go on from `first_step`.
  [[nodiscard]] std::optional<Diagnostician::Message> part_in(std::uint32_t slot,
                                                              const TrackedRequest& request,
                                                              int first_step) const;

  [[nodiscard]] std::string_view milestone_of(const TrackedRequest& request) const;

 private:
  using Rank = std::pair<std::uint64_t, std::uint64_t>;  // view and length

  /// The highest rank that a replica has sent in each kind of record.
  struct Replica {
    Rank asked, certified, installed, committed;
    std::uint64_t next_view = 0;  // past one that it suspects
    std::uint64_t sealed_view = 0;
    std::uint64_t opened_view = 0;
  };

  template <typename Test>
  [[nodiscard]] Diagnostician::Finding find_missing(std::uint32_t faulty, const std::string& step,
                                                    std::string_view message,
                                                    std::string_view modules, Test has_sent) const;

  std::vector<Replica> replicas_;
};

}  // namespace ubft
