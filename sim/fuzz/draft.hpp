// Internal. A scenario in the making, and the parts that can be drawn for it. The generator draws
// a whole scenario from these parts, and the mutator draws one part anew.
#pragma once

#include <span>

#include "sim/fuzz/search_space.hpp"
#include "sim/fuzz/swarm.hpp"

namespace ubft::fuzz {

struct Draft {
  Draft(const SearchSpace& within, Random dice, Scenario start)
      : space(within), random(dice), swarm(random), scenario(std::move(start)) {}
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  const SearchSpace& space;
  Random random;
  Swarm swarm;
  Scenario scenario;
  const CoreTraits& core = space.core;
  ClusterOptions& cluster = scenario.cluster;

  /// These three have a bit for each replica.
  [[nodiscard]] std::uint32_t everyone() const;
  [[nodiscard]] std::uint32_t faulty() const;
  std::uint32_t some_peers_of(int replica);
  /// One of `replicas`, which must not be empty. Favours replica 0, the first leader, since it can
  /// do the most harm.
  int any_of(std::uint32_t replicas);
  int any_replica() { return any_of(everyone()); }
  /// Favours replica 0. It leads at first in most protocols, and so can do the most harm.
  int any_culprit() { return random.chance(0.3) ? 0 : any_replica(); }

  Picoseconds nanoseconds(std::uint64_t low, std::uint64_t high) {
    return random.between(low, high) * kNanosecond;
  }
  [[nodiscard]] Cycle cycles_in(Picoseconds time) const {
    return cluster.profile.clock.cycles_in(time);
  }
  /// A time for something to start.
  Picoseconds start();
  /// A time just after some fault has started or healed.
  Picoseconds aftermath();
  /// How long something lasts. It may outlast the core's timers.
  Picoseconds length();

  /// `items` must not be empty.
  template <typename Items>
  auto& any_in(Items& items) {
    return items[random.below(items.size())];
  }

  /// Each item is as likely as its weight says. Returns null if no item has any.
  template <typename Item, typename Weight>
  const Item* weighted(std::span<const Item> items, Weight weight_of) {
    std::vector<const Item*> tickets;
    for (const Item& item : items) tickets.insert(tickets.end(), weight_of(item), &item);
    return tickets.empty() ? nullptr : any_in(tickets);
  }

  /// The scenario as its file gives it, so that a saved file is exactly what ran.
  [[nodiscard]] Scenario finished() const;
};

// draw_setting.cpp
/// The stack, the signer and the core's timers, which must suit each other.
void draw_timing(Draft& draft);
void draw_memory(Draft& draft);
void draw_first_k(Draft& draft);

// draw_events.cpp
/// The members of a fault, of either sort, that say when it acts.
struct Schedule {
  static Schedule of(auto& fault) { return {fault.at, fault.until, fault.triggers}; }

  Picoseconds& at;
  Picoseconds& until;
  Triggers& triggers;
};
/// Makes a fault start or heal on an event, often one at the replica `actor`. The fault heals only
/// if it did before.
void draw_events(Draft& draft, const Schedule& schedule, int actor);

// draw_faults.cpp
/// Makes `replica` faulty, or more so.
void add_misdeed(Draft& draft, int replica);
/// Draws some detail of the fault anew.
void vary(Draft& draft, NodeFault& fault);
/// A fault that heals, and leaves every replica correct.
void add_passing_fault(Draft& draft);
void add_memory_node_fault(Draft& draft);
void add_delay(Draft& draft);

// draw_traffic.cpp
void add_load(Draft& draft, int replica);
/// A few proposals after every fault has begun, to show any damage that lasts.
void add_last_load(Draft& draft, int replica);
/// A load that is long enough to wrap the core's rings, and often its log.
void add_long_load(Draft& draft, int replica);
/// A faulty replica's load. With a slow kvstore it lasts longer than any proposal may wait.
void add_flood(Draft& draft, int replica);
/// Loads for a replica before its crash, and after its restart.
void add_loads_around(Draft& draft, const NodeFault& restart);
void add_brief_stall(Draft& draft);
void add_lasting_stall(Draft& draft);
/// Slows down, for the whole run, how a kvstore takes its decisions.
void add_slow_kvstore(Draft& draft);

}  // namespace ubft::fuzz
