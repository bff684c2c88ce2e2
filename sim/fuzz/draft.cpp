#include "sim/fuzz/draft.hpp"

#include "models/faults/plan.hpp"

namespace ubft::fuzz {

std::uint32_t Draft::everyone() const {
  return static_cast<std::uint32_t>(low_bits(static_cast<unsigned>(cluster.replicas)));
}

std::uint32_t Draft::faulty() const { return Faulty::under(cluster.node_faults).replicas; }

std::uint32_t Draft::some_peers_of(int replica) {
  std::uint32_t peers = 0;
  while (peers == 0)
    peers = static_cast<std::uint32_t>(random.next()) & everyone() & ~(1U << replica);
  return peers;
}

int Draft::any_of(std::uint32_t replicas) {
  if (has_bit(replicas, 0) && random.chance(0.4)) return 0;
  for (;;) {
    const auto replica = static_cast<int>(random.below(kMostReplicas));
    if (has_bit(replicas, replica)) return replica;
  }
}

Picoseconds Draft::start() {
  if (random.chance(0.3)) return 0;
  return random.chance(0.2) ? aftermath() : nanoseconds(0, random.one_of({15'000U, 60'000U}));
}

Picoseconds Draft::aftermath() {
  std::vector<Picoseconds> changes;
  const auto note = [&](const auto& faults) {
    for (const auto& fault : faults) {
      changes.push_back(fault.at);
      if (fault.until != kNever) changes.push_back(fault.until);
    }
  };
  note(cluster.node_faults);
  note(cluster.faults);
  const Picoseconds change = changes.empty() ? 0 : any_in(changes);
  return change + nanoseconds(0, random.one_of({1000U, 5000U, 30'000U}));
}

Picoseconds Draft::length() {
  const Picoseconds length = nanoseconds(500, random.one_of({5000U, 40'000U, 80'000U}));
  const bool has_long_timers = core.has("fault_tolerance") && !cluster.core.view_timeout;
  return has_long_timers ? length * random.one_of({1U, 4U, 16U}) : length;
}

Scenario Draft::finished() const { return Scenario::parse(scenario.to_brief_toml(), "fuzz"); }

}  // namespace ubft::fuzz
