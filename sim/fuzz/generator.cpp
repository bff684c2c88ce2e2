#include "sim/fuzz/generator.hpp"

#include <algorithm>

#include "models/base/error.hpp"
#include "models/base/format.hpp"
#include "models/faults/plan.hpp"
#include "models/io/files.hpp"
#include "sim/fuzz/fairness.hpp"

namespace ubft {
namespace fuzz {
namespace {

/// Calls `add` from `least` to `most` times.
template <typename Add>
void repeat(Draft& draft, std::uint64_t least, std::uint64_t most, Add add) {
  for (std::uint64_t left = draft.random.between(least, most); left > 0; --left) add(draft);
}

int any_size(Draft& draft) {
  if (draft.space.base && draft.space.has_one_size()) return draft.space.base->cluster.replicas;
  // Favour small clusters. They run quickly, and have the fewest replicas to spare.
  const std::uint32_t wanted = draft.random.one_of({3U, 3U, 3U, 3U, 3U, 3U, 3U, 5U, 5U, 7U});
  const std::vector<std::uint32_t>& sizes = draft.core.sizes;
  const std::uint32_t otherwise = draft.any_in(sizes);
  return static_cast<int>(std::ranges::count(sizes, wanted) > 0 ? wanted : otherwise);
}

void inherit(Draft& draft, const Scenario& base) {
  const ClusterOptions& given = base.cluster;
  draft.cluster.power_up = given.power_up;
  draft.cluster.waivers = given.waivers;
  draft.cluster.arguments = given.arguments;
  draft.cluster.memory = given.memory;
  if (draft.space.proposers() != 0) return;
  draft.cluster.progress_timeout = given.progress_timeout;
  draft.scenario.run_for = base.run_for;
  draft.scenario.quiet_period = base.resolved(draft.core).quiet_period;
  draft.scenario.expect.memory = base.expect.memory;
}

void add_faulty_replica(Draft& draft) {
  const int replica = draft.any_culprit();
  repeat(draft, 1,
         draft.swarm.lies && draft.core.has_adversary() && !draft.swarm.lone_misdeed ? 3 : 1,
         [&](Draft& it) { add_misdeed(it, replica); });
}

void add_faults(Draft& draft) {
  const auto most = static_cast<std::uint64_t>(Faulty::tolerated_by(draft.cluster.replicas));
  if (draft.swarm.faulty_replicas && most > 0) repeat(draft, 1, most, add_faulty_replica);
  if (draft.swarm.passing_faults && draft.cluster.replicas > 1)
    repeat(draft, 1, 3, add_passing_fault);
  if (draft.swarm.memory_node_faults) repeat(draft, 1, 2, add_memory_node_fault);
}

void add_traffic(Draft& draft) {
  if (draft.swarm.brief_stalls) repeat(draft, 1, 2, add_brief_stall);
  if (draft.swarm.lasting_stalls) repeat(draft, 1, 2, add_lasting_stall);
  if (draft.swarm.slow_kvstores) add_slow_kvstore(draft);
  const std::uint32_t proposers = draft.space.proposers() & draft.everyone();
  const std::uint32_t correct = proposers & ~draft.faulty();
  if (draft.swarm.long_loads && correct != 0)
    repeat(draft, 1, 2, [&](Draft& it) { add_long_load(it, it.any_of(correct)); });
  for (int replica = 0; replica < draft.cluster.replicas; ++replica) {
    if (!has_bit(proposers & ~correct, replica)) continue;
    if (draft.swarm.floods) add_flood(draft, replica);
    if (draft.swarm.faulty_loads) repeat(draft, 1, 2, [&](Draft& it) { add_load(it, replica); });
  }
  if (correct != 0 && draft.random.chance(0.8)) add_last_load(draft, draft.any_of(correct));
}

Scenario generate(std::uint64_t seed, const SearchSpace& space) {
  Draft draft(space, Random(seed, "fuzz"), {.cluster = {.seed = seed}, .quiet_period = 1000});
  draft.cluster.replicas = any_size(draft);
  draw_first_k(draft);
  draw_timing(draft);
  draw_memory(draft);
  if (space.base) inherit(draft, *space.base);
  if (space.proposers() == 0) {
    repeat(draft, 0, 3, add_brief_stall);
    if (draft.cluster.replicas > 1) repeat(draft, 0, 2, add_delay);
    make_fair_without_proposals(draft);
  } else {
    add_faults(draft);
    add_traffic(draft);
    make_fair(draft);
  }
  return draft.finished();
}

}  // namespace
}  // namespace fuzz

Scenario generate_scenario(std::uint64_t seed, const CoreTraits& core,
                           const std::optional<Scenario>& base,
                           const std::optional<Profile>& profile) {
  return fuzz::generate(seed, {core, base, profile});
}

Plan fuzz_plan(std::uint64_t first, std::uint64_t last, const SearchSpace& space,
               const std::filesystem::path& folder) {
  if (last - first >= Plan::kMostRuns)
    throw InputError(fmt::format("a search takes at most {} seeds", Plan::kMostRuns));
  return {last - first + 1,
          [first, space](std::size_t index) { return fuzz::generate(first + index, space); },
          fmt::format("fuzz-{}-{}-{}", first, last, space.fingerprint()),
          [folder](const Scenario& scenario) {
            std::filesystem::path file =
                folder / fmt::format("fuzz-{}.toml", scenario.cluster.seed);
            make_folder(folder);
            write_file(file, scenario.to_brief_toml());
            return file;
          }};
}

}  // namespace ubft
