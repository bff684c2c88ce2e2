#include "sim/fuzz/mutator.hpp"

#include <algorithm>

#include "models/base/error.hpp"
#include "models/faults/plan.hpp"
#include "sim/fuzz/fairness.hpp"
#include "sim/scenario/driver.hpp"

namespace ubft::fuzz {
namespace {

/// Calls `change` with one of the scenario's lists and an index into it. Every item of every list
/// is equally likely.
template <typename Change, typename... Lists>
void with_any_item(Draft& draft, Change change, Lists&... lists) {
  std::uint64_t index = draft.random.below((lists.size() + ...));
  const auto visit = [&](auto& list) {
    if (index >= list.size()) return index -= list.size(), false;
    return change(list, index), true;
  };
  (visit(lists) || ...);
}

/// Moves something that lasts from `at` until `until`, or changes its length. A `unit` is the time
/// in which the two count.
void retime(Draft& draft, std::uint64_t& at, std::uint64_t& until, Picoseconds unit) {
  Random& random = draft.random;
  std::uint64_t length = until == kNever ? kNever : until - at;
  if (random.chance(0.4)) {
    const std::uint64_t step = draft.nanoseconds(0, random.one_of({200U, 3000U})) / unit;
    at = random.chance(0.5) ? at + step : at - std::min(at, step);
  } else if (random.chance(0.5)) {
    at = draft.start() / unit;
  } else {
    length = random.chance(0.3) ? kNever : 1 + draft.length() / unit;
  }
  until = length == kNever ? kNever : at + length;
}

void reschedule(Draft& draft, const Schedule& schedule, int actor) {
  Random& random = draft.random;
  const auto& [at, until, triggers] = schedule;
  if (random.chance(triggers.any() ? 0.3 : 0.15)) return draw_events(draft, schedule, actor);
  if (triggers.on && random.chance(0.7)) {
    std::uint64_t& count = triggers.on->count;
    if (random.chance(0.5)) count = random.between(count - count / 2, 2 * count);
    triggers.after = draft.nanoseconds(0, random.one_of({0U, 300U, 3000U}));
    return;
  }
  triggers = {};
  retime(draft, at, until, 1);
}

void change(Draft& draft, LinkFault& fault) {
  if (!proposes(draft.scenario)) return retime(draft, fault.at, fault.until, 1);
  reschedule(draft, Schedule::of(fault), fault.node.value_or(draft.any_replica()));
}

void reschedule(Draft& draft, NodeFault& fault) {
  reschedule(draft, Schedule::of(fault), fault.on_memory_node ? draft.any_replica() : fault.node);
}

void change(Draft& draft, NodeFault& fault) {
  draft.random.chance(0.5) ? vary(draft, fault) : reschedule(draft, fault);
}

void change(Draft& draft, Stall& stall) {
  if (draft.random.chance(0.5))
    return retime(draft, stall.rule.at, stall.rule.until, draft.cluster.profile.clock.period);
  stall.rule.probability = draft.random.one_of({0.2, 0.6, 0.9, 0.97, 1.0});
  if (draft.random.chance(0.3)) stall.replica.reset();
}

void change(Draft& draft, Load& load) {
  Random& random = draft.random;
  if (random.chance(0.35)) {
    Cycle until = kNever;
    retime(draft, load.at, until, draft.cluster.profile.clock.period);
  } else if (random.chance(0.6) && load.values.empty()) {
    load.count = 1 + load.count * random.one_of({1U, 2U, 8U, 16U}) / 4;
  } else {
    load.in_flight = random.one_of({1U, 3U, 6U, 12U, 48U, 256U, 4096U});
  }
}

template <typename Change>
void with_any_part(Draft& draft, Change change) {
  ClusterOptions& cluster = draft.cluster;
  with_any_item(draft, change, cluster.node_faults, cluster.faults, cluster.stalls,
                draft.scenario.loads);
}

void change_a_part(Draft& draft) {
  with_any_part(draft, [&](auto& list, std::size_t index) { change(draft, list[index]); });
}

void remove_a_part(Draft& draft) {
  with_any_part(draft, [](auto& list, std::size_t index) {
    list.erase(list.begin() + static_cast<std::ptrdiff_t>(index));
  });
}

/// Many bugs take the same thing twice, with a difference.
void repeat_a_fault(Draft& draft) {
  std::vector<NodeFault>& faults = draft.cluster.node_faults;
  if (faults.empty()) return;
  NodeFault again = draft.any_in(faults);
  vary(draft, again);
  reschedule(draft, again);
  faults.push_back(again);
}

void add_any_misdeed(Draft& draft) {
  const std::uint32_t faulty = draft.faulty();
  const int room = Faulty::tolerated_by(draft.cluster.replicas) - std::popcount(faulty);
  if (room > 0 || faulty != 0)
    add_misdeed(draft, room > 0 ? draft.any_culprit() : draft.any_of(faulty));
}

/// What a lie has done often shows only once the liar's own core no longer repairs it.
void silence_a_faulty_replica(Draft& draft) {
  if (draft.faulty() == 0) return;
  const int replica = draft.any_of(draft.faulty());
  draft.cluster.node_faults.push_back(
      {.kind = NodeFault::Kind::kCrash, .node = replica, .at = draft.aftermath()});
}

void add_any_fault(Draft& draft) {
  if (draft.cluster.replicas == 1) return;
  if (!proposes(draft.scenario)) return add_delay(draft);
  draft.random.one_of({add_any_misdeed, add_any_misdeed, add_any_misdeed, add_passing_fault,
                       add_passing_fault, add_memory_node_fault})(draft);
}

/// The replicas that may get another load. A run that is long already gains little from one.
std::uint32_t with_room_for_a_load(const Draft& draft) {
  constexpr std::uint64_t kLongLoad = 1500;
  const auto is_long = [](const Load& it) { return it.size() > kLongLoad; };
  const bool has_room =
      proposes(draft.scenario) && std::ranges::none_of(draft.scenario.loads, is_long);
  return has_room ? draft.space.proposers() & draft.everyone() : 0;
}

void add_any_load(Draft& draft) {
  const std::uint32_t proposers = with_room_for_a_load(draft);
  if (proposers == 0) return;
  const int replica = draft.any_of(proposers);
  const auto add_much = has_bit(draft.faulty(), replica) ? add_flood : add_long_load;
  (draft.random.chance(0.7) ? add_load : add_much)(draft, replica);
}

void add_any_stall(Draft& draft) {
  draft.random.one_of({add_brief_stall, add_brief_stall, add_lasting_stall})(draft);
}

void congest(Draft& draft) {
  const std::uint32_t proposers = with_room_for_a_load(draft);
  if (proposers == 0) return;
  add_slow_kvstore(draft);
  const std::uint32_t faulty = proposers & draft.faulty();
  faulty != 0 ? add_flood(draft, draft.any_of(faulty))
              : add_long_load(draft, draft.any_of(proposers));
}

void redraw_values(Draft& draft) {
  for (Load& load : draft.scenario.loads) {
    if (!load.values.empty()) continue;
    load.pattern = draft.swarm.pattern;
    load.group = 0;
  }
}

void redraw_timing(Draft& draft) {
  draw_timing(draft);
  if (draft.random.chance(0.5)) draw_memory(draft);
}

void reseed(Draft& draft) {
  draft.cluster.seed = draft.random.below(Scenario::kLargestSeed);
  if (draft.random.chance(0.3)) draw_first_k(draft);
}

/// Takes about half of the donor's faults, stalls and loads.
void splice(Draft& draft, const Scenario& donor) {
  const auto take = [&](auto& ours, const auto& theirs) {
    std::ranges::copy_if(theirs, std::back_inserter(ours),
                         [&](const auto& /*part*/) { return draft.random.chance(0.5); });
  };
  take(draft.cluster.node_faults, donor.cluster.node_faults);
  take(draft.cluster.faults, donor.cluster.faults);
  take(draft.cluster.stalls, donor.cluster.stalls);
  take(draft.scenario.loads, donor.loads);
}

struct Mutation {
  void (*apply)(Draft&);
  unsigned weight;
};

constexpr auto kMutations = std::to_array<Mutation>({{change_a_part, 9},
                                                     {remove_a_part, 6},
                                                     {repeat_a_fault, 3},
                                                     {add_any_fault, 5},
                                                     {silence_a_faulty_replica, 2},
                                                     {add_any_load, 3},
                                                     {add_any_stall, 2},
                                                     {congest, 3},
                                                     {redraw_values, 1},
                                                     {redraw_timing, 2},
                                                     {draw_memory, 1},
                                                     {reseed, 4}});

Scenario mutate_once(const Scenario& parent, const Scenario& donor, const SearchSpace& space,
                     Random& random) {
  Draft draft(space, Random(random.next(), "mutation"), parent);
  draft.scenario.saves.clear();
  const bool fits =
      donor.cluster.replicas == parent.cluster.replicas && proposes(donor) == proposes(parent);
  if (fits && random.chance(0.12)) splice(draft, donor);
  for (unsigned left = random.one_of({1U, 1U, 2U, 2U, 3U, 5U}); left > 0; --left)
    draft.weighted<Mutation>(kMutations, [](const Mutation& it) { return it.weight; })
        ->apply(draft);
  proposes(parent) ? make_fair(draft) : make_fair_without_proposals(draft);
  return draft.finished();
}

}  // namespace

Scenario mutate(const Scenario& parent, const Scenario& donor, const SearchSpace& space,
                Random& random) {
  constexpr int kMostTries = 100;
  const std::string unchanged = parent.to_toml();
  for (int tries = 0; tries < kMostTries; ++tries) {
    try {
      Scenario mutant = mutate_once(parent, donor, space, random);
      if (mutant.to_toml() != unchanged) return mutant;
    } catch (const InputError&) {
      continue;  // it went past some limit of a scenario file
    }
  }
  return parent;
}

}  // namespace ubft::fuzz
