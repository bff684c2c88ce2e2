// Internal. A feature is something that a run can reach, such as one transition of a state machine.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace ubft::fuzz {

/// There are far more pairs than transitions, so the search weighs each kind apart.
enum class FeatureKind : std::uint8_t {
  kCoverage,   // a transition of a state machine, or a flag that changed
  kSituation,  // a transition under one status of the core, or one value of a flag beside it
  kOutcome,    // two things that the result shows, such as a kind of fault and a long wait
  kLasting,    // two conditions that held together for a while
  kOverlap,    // the states of two machines in one cycle
};
inline constexpr std::size_t kFeatureKinds = 5;

/// A kind and a hash. The range is fixed, so a search of any length needs bounded memory. Two
/// features with one number count as one, which costs only some guidance.
using Feature = std::uint32_t;
inline constexpr unsigned kFeatureHashBits = 18;
inline constexpr std::size_t kMostFeatures = kFeatureKinds << kFeatureHashBits;

constexpr std::size_t kind_of(Feature feature) { return feature >> kFeatureHashBits; }

/// Names one thing, such as a variable, or a variable with its value.
using Label = std::uint64_t;

Label label_of(std::string_view name);

constexpr Label label_of(Label first, std::uint64_t second) {
  const Label mixed = (first ^ first >> 29) * 0xbf58476d1ce4e5b9 + second;
  return (mixed ^ mixed >> 32) * 0x9e3779b97f4a7c15;
}

class FeatureSet {
 public:
  void add(FeatureKind kind, Label label) {
    const std::uint64_t feature =
        static_cast<std::uint64_t>(kind) << kFeatureHashBits | label >> (64 - kFeatureHashBits);
    words_[feature / 64] |= std::uint64_t{1} << feature % 64;
  }
  /// The order of the two does not matter.
  void add_pair(FeatureKind kind, Label one, Label other) { add(kind, one + other); }

  [[nodiscard]] std::vector<Feature> listed() const;

 private:
  std::vector<std::uint64_t> words_ = std::vector<std::uint64_t>(kMostFeatures / 64);
};

}  // namespace ubft::fuzz
