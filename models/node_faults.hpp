#pragma once

#include <array>
#include <bit>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "models/roce/faults.hpp"

namespace ubft {

/// Something wrong with one replica or memory node from `at` until `until`.
/// docs/faults.md says what each kind does, and which of the other members it reads.
struct NodeFault {
  enum class Kind {
    kCrash,
    kPause,
    kMute,
    kTwin,
    kTorn,
    kLate,
    // These need a design that knows its core's messages.
    kDrop,
    kHold,
    kReplay,
    kAlter,
    kForge,
    kFlood,
    kScribble,
    kTrespass,
    kCensor
  };
  static constexpr std::array<std::string_view, 15> kKindNames{
      "crash",  "pause", "mute",  "twin",  "torn",     "late",     "drop",  "hold",
      "replay", "alter", "forge", "flood", "scribble", "trespass", "censor"};

  enum class Change { kOneOff, kEarlier, kPerPeer };
  static constexpr std::array<std::string_view, 3> kChangeNames{"one_off", "earlier", "per_peer"};

  Kind kind = Kind::kCrash;
  int node = 0;  // a replica's number, or a memory node's
  bool on_memory_node = false;
  std::uint32_t peers = ~0U;  // a bit per node: those that it affects
  double probability = 1;
  Picoseconds delay = 0;

  std::string message;  // empty for any
  std::string field;    // likewise
  Change change = Change::kOneOff;

  Picoseconds at = 0;
  Picoseconds until = kNever;
  Effect effect;

  [[nodiscard]] bool needs_adversary() const { return kind >= Kind::kDrop; }
  [[nodiscard]] bool holds(Picoseconds time) const { return at <= time && time < until; }
};

/// Internal. Who counts as faulty, with a bit for each. One that only stays away for a while does
/// not.
struct Faulty {
  std::uint32_t replicas = 0;
  std::uint32_t liars = 0;  // those of the replicas that may propose what their kvstore did not
  std::uint32_t memory_nodes = 0;
  int copies = 0;  // twins and restarts

  static Faulty under(std::span<const NodeFault> faults);

  /// The f of 2f+1.
  static int tolerated_by(int replicas) { return (replicas - 1) / 2; }
  /// Whether they are more than the protocol tolerates.
  [[nodiscard]] bool too_many_replicas(int of) const {
    return std::popcount(replicas) > tolerated_by(of);
  }
  [[nodiscard]] bool too_many_memory_nodes() const { return std::popcount(memory_nodes) > 1; }
};

/// Internal. Nodes' faults, as what they do to the network and to the cores' clocks.
struct FaultPlan {
  /// In which a node's core stands still.
  struct Halt {
    int node = 0;
    Picoseconds at = 0;
    Picoseconds until = kNever;
    Effect effect;
  };

  std::vector<LinkFault> links;
  Rewiring rewiring;
  std::vector<Halt> halts;

  /// The memory nodes follow the replicas among the `nodes`.
  FaultPlan(std::span<const NodeFault> faults, std::vector<LinkFault> other_faults, int replicas,
            int nodes);
};

}  // namespace ubft
