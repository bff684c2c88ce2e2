#pragma once

#include <array>
#include <optional>

#include "models/base/fifo.hpp"
#include "models/roce/profile.hpp"

namespace ubft::roce {

/// Internal. The transmit path of a stack whose packets all share one pipeline. An arbiter chooses
/// among three queues by fixed priority, and packets leave in the order chosen.
///
/// The pipeline only hands out turns. A queue pair builds the packet when its turn comes. Where a
/// few cycles decide whether one packet overtakes another, the pipeline assumes the worse case.
class Pipeline {
 public:
  /// Most urgent first.
  enum Source : std::uint8_t { kAck, kResponse, kRequest };

  struct Turn {
    Source source = kAck;
    std::size_t queue_pair = 0;
    Picoseconds waits_from = 0;  // when the turn starts to wait for the arbiter
    Picoseconds ready_at = 0;    // when the packet can leave, if nothing is in its way
    std::uint64_t packets = 1;
    std::uint64_t beats = 0;  // of a write, in all of its packets
    /// For an ACK, the earliest time it could have arrived. It overtakes responses that were still
    /// waiting for room after this time.
    Picoseconds passes_from = kNever;
    Picoseconds waited_until = 0;  // when the turn got room in the pipeline, if it had to wait
  };

  explicit Pipeline(const Profile::Pipeline& profile) : profile_(&profile) {}

  void book(const Turn& turn) { waiting_[turn.source].push(turn); }
  /// Lets the arbiter choose as many turns as there is room for.
  void choose(Picoseconds now);
  /// When the arbiter would next choose a turn, unless a packet leaves first.
  [[nodiscard]] Picoseconds chooses_at() const;

  /// A request that lacks its data holds up everything booked from `time` on. Pass kNever if no
  /// request lacks its data.
  void hold_from(Picoseconds time) { held_from_ = time; }

  [[nodiscard]] Picoseconds sends_at() const;
  /// Removes and returns the next packet's turn. Call only once sends_at() is reached.
  Turn take();

  /// How many beats of write payload a response would overtake, had it been booked at `time`.
  [[nodiscard]] std::uint64_t beats_waiting_at(Picoseconds time) const;

 private:
  const Profile::Pipeline* profile_;
  std::array<Fifo<Turn>, 3> waiting_;
  Fifo<Turn> chosen_;
  Picoseconds next_header_ = 0;
  Picoseconds held_from_ = kNever;
};

}  // namespace ubft::roce
