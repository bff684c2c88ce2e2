#include "sim/fuzz/search_space.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "models/base/error.hpp"
#include "sim/cluster/defaults.hpp"

namespace ubft {
namespace {

constexpr std::uint32_t kEveryReplica = ~0U;

}  // namespace

SearchSpace SearchSpace::of(const CoreTraits& core, const std::optional<Profile>& profile) {
  if (core.scenario.empty()) return {core, {}, profile};
  const Scenario base = Scenario::read(core.scenario);
  SearchSpace space{core, base, profile};
  if (space.has_one_size() &&
      std::ranges::count(core.sizes, static_cast<std::uint32_t>(base.cluster.replicas)) == 0) {
    throw InputError(
        fmt::format("{}: the search starts from this scenario, which is laid out for {} replicas",
                    base.name, base.cluster.replicas));
  }
  return space;
}

bool SearchSpace::has_one_size() const {
  const auto is_a_list = [](const Argument& it) { return it.value.numbers.size() > 1; };
  return base && (!base->cluster.memory.empty() || !base->expect.memory.empty() ||
                  std::ranges::any_of(base->cluster.arguments, is_a_list) ||
                  (proposers() > 1 && proposers() != kEveryReplica));
}

std::uint32_t SearchSpace::proposers() const {
  if (!core.has(Port::kInput)) return 0;
  if (!base) return kEveryReplica;
  std::uint32_t proposers = 0;
  for (const Load& load : base->loads) proposers |= 1U << load.replica;
  for (const ScheduledProposal& it : base->proposals) proposers |= 1U << it.replica;
  const bool all = proposers == low_bits(static_cast<unsigned>(base->cluster.replicas));
  return all ? kEveryReplica : proposers;
}

std::optional<std::string> SearchSpace::excludes(const Scenario& scenario) const {
  const ClusterOptions& cluster = scenario.cluster;
  if (std::ranges::count(core.sizes, static_cast<std::uint32_t>(cluster.replicas)) == 0)
    return fmt::format("this search has no clusters of {}", cluster.replicas);
  if (profile && profile->name != cluster.profile.name) return "this search is for another stack";
  return unsupported(cluster, core);
}

std::string SearchSpace::fingerprint() const {
  return fmt::format("{}{}", fmt::join(core.sizes, ""), profile ? "-" + profile->name : "");
}

}  // namespace ubft
