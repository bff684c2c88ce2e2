#pragma once

#include "models/base/random.hpp"
#include "models/host/proposal_pattern.hpp"

namespace ubft::fuzz {

/// Internal. What one run may use at all. A run with a little of everything seldom gets deep into
/// anything, since one ingredient hides the next: a crash ends the fast path that a torn write
/// needs. So each run first leaves most of them out.
struct Swarm {
  explicit Swarm(Random& drawn_from) : random(drawn_from.next(), "swarm") {}

  Random random;

  /// One misdeed, and nothing else. There are far more lies than faults of any other sort, and such
  /// a run is the quickest way to try one.
  bool lone_misdeed = random.chance(0.3);

  // These three make a run much longer, so they are rare.
  bool real_network = besides(0.06);
  bool real_signer = besides(real_network ? 0.4 : 0.005);
  bool default_timers = real_network || real_signer || besides(0.015);

  bool awkward_memory = besides(0.4);
  bool torn_writes = besides(0.45);

  bool faulty_replicas = lone_misdeed || random.chance(0.65);
  bool lies = lone_misdeed || random.chance(0.6);
  bool passing_faults = besides(0.4);
  bool memory_node_faults = besides(0.25);
  bool events = besides(0.4);  // faults may start and heal on events
  /// A bit for each kind of node fault that the run prefers.
  std::uint64_t kinds = random.next() & random.next();

  bool brief_stalls = besides(0.3);
  bool lasting_stalls = besides(0.1);
  bool slow_kvstores = random.chance(0.14);  // a misdeed may show only under pressure

  /// Of every load. Values can be hostile only to others of their own pattern.
  ProposalPattern pattern = static_cast<ProposalPattern>(
      random.chance(0.3) ? 0 : random.below(kProposalPatternNames.size()));
  bool long_loads = besides(faulty_replicas || passing_faults ? 0.15 : 0.9);
  bool faulty_loads = random.chance(lone_misdeed ? 0.3 : 0.7);
  /// A faulty replica proposes as much as it can. A slow kvstore matters only under such a load.
  bool floods = slow_kvstores ? random.chance(0.7) : besides(0.08);

 private:
  bool besides(double probability) { return !lone_misdeed && random.chance(probability); }
};

}  // namespace ubft::fuzz
