#pragma once

#include <array>
#include <optional>

#include "models/base/fifo.hpp"
#include "models/roce/profile.hpp"

namespace ubft::roce {

/// Internal. The way out of a stack whose packets all share one pipeline. An arbiter chooses among
/// three queues by fixed priority, and what it has chosen leaves in that order.
///
/// It only hands out turns. The queue pair makes the packet when its turn has come. Where a few
/// cycles decide whether one packet passes another, it takes the worse case.
class Pipeline {
 public:
  /// Most urgent first.
  enum Source : std::uint8_t { kAck, kResponse, kRequest };

  struct Turn {
    Source source = kAck;
    std::size_t queue_pair = 0;
    Picoseconds waits_from = 0;  // for the arbiter
    Picoseconds ready_at = 0;    // to leave, if nothing is in its way
    std::uint64_t packets = 1;
    std::uint64_t beats = 0;  // of a write, in all of its packets
    /// An ACK passes what was kept waiting until then, as it would have had it come that early.
    Picoseconds passes_from = kNever;
    Picoseconds waited_until = 0;  // for room, if it had to
  };

  explicit Pipeline(const Profile::Pipeline& profile) : profile_(&profile) {}

  void book(const Turn& turn) { waiting_[turn.source].push(turn); }
  /// Lets the arbiter choose all that there is room for.
  void choose(Picoseconds now);
  /// When it would choose again, unless a packet leaves first.
  [[nodiscard]] Picoseconds chooses_at() const;

  /// A request that lacks its data holds up whatever is booked after it. kNever says that none
  /// does.
  void hold_from(Picoseconds time) { held_from_ = time; }

  [[nodiscard]] Picoseconds sends_at() const;
  /// The turn of one packet, whose time has come.
  Turn take();

  /// The payload of the writes that a response would pass, had it been booked at that time.
  [[nodiscard]] std::uint64_t beats_waiting_at(Picoseconds time) const;

 private:
  const Profile::Pipeline* profile_;
  std::array<Fifo<Turn>, 3> waiting_;
  Fifo<Turn> chosen_;
  Picoseconds next_header_ = 0;
  Picoseconds held_from_ = kNever;
};

}  // namespace ubft::roce
