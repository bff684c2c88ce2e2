#include <algorithm>

#include "sim/fuzz/draft.hpp"

namespace ubft::fuzz {
namespace {

void add(Draft& draft, int replica, std::uint64_t count, std::uint64_t in_flight) {
  Random& random = draft.random;
  // A fault shows only if some proposal meets it, or comes after it.
  const Picoseconds at = random.chance(0.35)  ? 0
                         : random.chance(0.6) ? draft.aftermath()
                                              : draft.start();
  draft.scenario.loads.push_back(
      {.replica = replica, .count = count, .in_flight = in_flight, .at = draft.cycles_in(at)});
}

/// Streams without a role are left out, since a stall without a port already covers them.
std::optional<Port> any_port(Draft& draft) {
  std::vector<Port> ports;
  for (auto port = Port::kInput; port < Port::kOther; port = next(port)) {
    if (draft.core.has(port)) ports.push_back(port);
  }
  return ports.empty() ? std::nullopt : std::optional(draft.any_in(ports));
}

}  // namespace

void add_load(Draft& draft, int replica) {
  const std::uint64_t count = draft.random.between(5, 25);
  add(draft, replica, count, draft.random.one_of({3U, 6U, 12U, 40U}));
}

void add_long_load(Draft& draft, int replica) {
  // A fault may force every round onto a slow path, so a run with faults gets fewer rounds.
  const bool is_calm = draft.cluster.node_faults.empty() && draft.cluster.faults.empty();
  const std::uint64_t in_flight = draft.random.one_of({12U, 48U, 256U, 4096U, 4096U});
  const std::uint64_t rounds = draft.random.between(4, is_calm ? 80 : 16);
  add(draft, replica, rounds * std::min<std::uint64_t>(in_flight, 48), in_flight);
}

void add_flood(Draft& draft, int replica) {
  const std::uint64_t count = draft.random.one_of({300U, 2000U, 6000U});
  add(draft, replica, count, draft.random.one_of({256U, 4096U}));
}

void add_loads_around(Draft& draft, const NodeFault& restart) {
  if (!has_bit(draft.space.proposers(), restart.node)) return;
  for (const Picoseconds at : {Picoseconds{0}, restart.until + draft.nanoseconds(0, 30'000)}) {
    if (!draft.random.chance(0.8)) continue;
    add_load(draft, restart.node);
    draft.scenario.loads.back().at = draft.cycles_in(at);
  }
}

void add_brief_stall(Draft& draft) {
  Random& random = draft.random;
  const Cycle at = draft.cycles_in(draft.start());
  Stall stall{.rule = {.probability = random.one_of({0.2, 0.6, 1.0}),
                       .at = at,
                       .until = at + random.between(100, 8000)}};
  if (random.chance(0.7)) stall.replica = draft.any_replica();
  if (random.chance(0.7)) stall.port = any_port(draft);
  draft.cluster.stalls.push_back(stall);
}

void add_lasting_stall(Draft& draft) {
  Random& random = draft.random;
  Stall stall{.rule = {.probability = random.one_of({0.3, 0.9, 0.97, 0.99})}};
  if (random.chance(0.5)) stall.replica = draft.any_replica();
  if (random.chance(0.9)) stall.port = any_port(draft);
  draft.cluster.stalls.push_back(stall);
}

void add_slow_kvstore(Draft& draft) {
  Stall stall{.rule = {.probability = draft.random.one_of({0.7, 0.9, 0.95, 0.98})}};
  if (draft.random.chance(0.3)) stall.replica = draft.any_replica();
  for (const Port port : {Port::kOutput, Port::kRemoteUpdate}) {
    stall.port = port;
    if (draft.core.has(port)) draft.cluster.stalls.push_back(stall);
  }
}

}  // namespace ubft::fuzz
