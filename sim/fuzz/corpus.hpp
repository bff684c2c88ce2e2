#pragma once

#include <array>
#include <map>

#include "models/base/random.hpp"
#include "sim/fuzz/features.hpp"
#include "sim/scenario/scenario.hpp"

namespace ubft::fuzz {

/// Internal. The scenarios that are worth mutating. Each feature is *held* by one scenario: the
/// first to reach it, until another reaches it at half the cost. A scenario stays for as long as it
/// holds a feature.
class Corpus {
 public:
  /// The number of the run that made an entry.
  using Id = std::uint64_t;

  struct Change {
    bool is_kept = false;
    std::vector<Id> dropped;
  };

  /// What a scenario must take hold of to be kept.
  enum class Bar { kEnoughFeatures, kAnyFeature };

  /// Counts the features of a run that passed, and may keep its scenario.
  Change offer(Id id, const Scenario& scenario, std::span<const Feature> features,
               std::uint64_t cost, Bar bar = Bar::kEnoughFeatures);
  /// Notes what a mutant of this entry cost, and whether it failed.
  void charge(Id parent, std::uint64_t cost, bool has_failed);

  /// Prefers entries that hold a rare feature, whose mutants are cheap and pass, and that have had
  /// few turns. The corpus must not be empty.
  [[nodiscard]] Id choose(Random& random) const;
  [[nodiscard]] const Scenario& at(Id id) const { return entries_.at(id).scenario; }

  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  [[nodiscard]] std::uint64_t reached(FeatureKind kind) const {
    return reached_.at(static_cast<std::size_t>(kind));
  }

 private:
  struct Entry {
    Id id = 0;
    Scenario scenario;
    std::uint64_t cost = 0;
    std::vector<Feature> taken;
    std::size_t held = 0;  // how many of those no other entry has taken since
    std::uint64_t mutants = 0;
    std::uint64_t failed_mutants = 0;
    std::uint64_t cost_of_mutants = 0;
  };

  struct Tally {
    std::uint64_t runs = 0;
    Entry* holder = nullptr;

    [[nodiscard]] bool yields_to(std::uint64_t cost) const;
  };

  [[nodiscard]] double appeal_of(const Entry& entry, std::size_t kind) const;

  std::map<Id, Entry> entries_;
  std::vector<Tally> tallies_ = std::vector<Tally>(kMostFeatures);
  std::array<std::uint64_t, kFeatureKinds> reached_{};
};

}  // namespace ubft::fuzz
