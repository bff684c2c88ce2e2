#pragma once

#include "models/base/random.hpp"

namespace ubft::fuzz {

/// Internal. What one run may use at all. A run with a little of everything seldom gets deep into
/// anything, since one ingredient hides the next: a crash ends the fast path that a torn write
/// needs. So each run first leaves most of them out.
struct Swarm {
  explicit Swarm(Random& drawn_from) : random(drawn_from.next(), "swarm") {}

  Random random;

  // These three make a run much longer, so they are rare.
  bool real_network = random.chance(0.07);
  bool real_signer = random.chance(real_network ? 0.4 : 0.02);
  bool default_timers = real_network || real_signer || random.chance(0.02);

  bool awkward_memory = random.chance(0.4);
  bool torn_writes = random.chance(0.3);

  bool faulty_replicas = random.chance(0.75);
  bool lies = random.chance(0.65);
  bool passing_faults = random.chance(0.5);
  bool memory_node_faults = random.chance(0.3);
  bool events = random.chance(0.35);  // faults may start and heal on events
  /// A bit for each kind of node fault that the run prefers.
  std::uint64_t kinds = random.next() & random.next();

  bool brief_stalls = random.chance(0.3);
  bool lasting_stalls = random.chance(0.12);
  bool slow_kvstores = random.chance(0.15);

  bool long_loads = random.chance(faulty_replicas || passing_faults ? 0.12 : 0.8);
  /// A faulty replica proposes as much as it can. A slow kvstore matters only under such a load.
  bool floods = random.chance(slow_kvstores ? 0.7 : 0.12);
};

}  // namespace ubft::fuzz
