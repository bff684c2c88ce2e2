#include "sim/fuzz/corpus.hpp"

#include <cmath>

namespace ubft::fuzz {

Corpus::Change Corpus::offer(Id id, const Scenario& scenario, std::span<const Feature> features,
                             std::uint64_t cost) {
  Entry& entry = entries_[id] = {scenario, cost};
  for (const Feature feature : features) {
    auto& [runs, holder] = tallies_[feature];
    const std::size_t kind = kind_of(feature);
    if (holder == nullptr) {
      ++reached_[kind];
    } else {
      holder->rarity[kind] -= 1 / static_cast<double>(runs);
      --holder->held;
    }
    if (holder == nullptr || 2 * cost <= holder->cost) holder = &entry;
    holder->rarity[kind] += 1 / static_cast<double>(++runs);
    ++holder->held;
  }

  Change change{.is_kept = entry.held > 0};
  std::erase_if(entries_, [&](const auto& it) {
    if (it.second.held == 0 && it.first != id) change.dropped.push_back(it.first);
    return it.second.held == 0;
  });
  return change;
}

void Corpus::charge(Id parent, std::uint64_t cost, bool has_failed) {
  const auto found = entries_.find(parent);
  if (found == entries_.end()) return;
  Entry& entry = found->second;
  ++entry.mutants;
  entry.failed_mutants += has_failed ? 1 : 0;
  entry.cost_of_mutants += cost;
}

/// Dividing by the cost of a mutant shares out time, and not runs. An entry whose mutants fail
/// would mostly find the same failure again.
double Corpus::Entry::appeal(std::size_t kind) const {
  constexpr double kFreeTurns = 16;
  constexpr double kLeastRarity = 1e-9;  // rounding may leave a sum just below zero
  const auto turns = static_cast<double>(mutants);
  const double usual_cost = static_cast<double>(cost + cost_of_mutants) / (1 + turns);
  const auto failures = static_cast<double>(1 + failed_mutants);
  // One rare event brings many features at once, so their number says little.
  const double rare = std::max(rarity[kind], kLeastRarity);
  return std::min(rare, std::sqrt(rare)) / (usual_cost * (kFreeTurns + turns) * failures);
}

Corpus::Id Corpus::choose(Random& random) const {
  using enum FeatureKind;
  const auto kind = static_cast<std::size_t>(random.one_of(
      {kCoverage, kCoverage, kCoverage, kSituation, kSituation, kLasting, kLasting, kOverlap}));
  Id chosen = 0;
  double total = 0;
  for (const auto& [id, entry] : entries_) {
    const double appeal = entry.appeal(kind);
    total += appeal;
    if (random.chance(appeal / total)) chosen = id;
  }
  return chosen;
}

}  // namespace ubft::fuzz
