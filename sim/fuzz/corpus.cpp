#include "sim/fuzz/corpus.hpp"

namespace ubft::fuzz {
namespace {

/// Nearly every run meets some pair of states for the first time, so it takes many of those to
/// earn a place. Each kind also has its share of the mutations.
struct KindRow {
  unsigned worth;
  unsigned share;
};
constexpr unsigned kWorthOfAPlace = 48;
constexpr std::array<KindRow, kFeatureKinds> kKinds{{{48, 4}, {8, 4}, {8, 2}, {1, 1}, {1, 1}}};

}  // namespace

bool Corpus::Tally::yields_to(std::uint64_t cost) const {
  return holder == nullptr || 2 * cost <= holder->cost;
}

Corpus::Change Corpus::offer(Id id, const Scenario& scenario, std::span<const Feature> features,
                             std::uint64_t cost, Bar bar) {
  std::vector<Feature> taken;
  std::uint64_t worth = 0;
  for (const Feature feature : features) {
    ++tallies_[feature].runs;
    if (!tallies_[feature].yields_to(cost)) continue;
    taken.push_back(feature);
    worth += kKinds.at(kind_of(feature)).worth;
  }
  if (worth < (bar == Bar::kAnyFeature ? 1 : kWorthOfAPlace)) return {};

  Entry& entry = entries_[id] = {id, scenario, cost, taken, taken.size()};
  Change change{.is_kept = true};
  for (const Feature feature : taken) {
    Entry* const before = std::exchange(tallies_[feature].holder, &entry);
    if (before == nullptr) ++reached_[kind_of(feature)];
    if (before != nullptr && --before->held == 0) change.dropped.push_back(before->id);
  }
  for (const Id dropped : change.dropped) entries_.erase(dropped);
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
double Corpus::appeal_of(const Entry& entry, std::size_t kind) const {
  constexpr double kFreeTurns = 32;
  std::uint64_t fewest_runs = kNever;
  for (const Feature feature : entry.taken) {
    if (kind_of(feature) == kind && tallies_[feature].holder == &entry)
      fewest_runs = std::min(fewest_runs, tallies_[feature].runs);
  }
  const auto turns = static_cast<double>(entry.mutants);
  const double usual_cost = static_cast<double>(entry.cost + entry.cost_of_mutants) / (1 + turns);
  const auto failures = static_cast<double>(1 + entry.failed_mutants);
  return 1 / (static_cast<double>(fewest_runs) * usual_cost * (kFreeTurns + turns) * failures);
}

Corpus::Id Corpus::choose(Random& random) const {
  std::vector<std::size_t> tickets;
  for (std::size_t kind = 0; kind < kKinds.size(); ++kind)
    tickets.insert(tickets.end(), kKinds[kind].share, kind);
  const std::size_t kind = tickets[random.below(tickets.size())];
  Id chosen = 0;
  double total = 0;
  for (const auto& [id, entry] : entries_) {
    const double appeal = appeal_of(entry, kind);
    total += appeal;
    if (random.chance(appeal / total)) chosen = id;
  }
  return chosen;
}

}  // namespace ubft::fuzz
