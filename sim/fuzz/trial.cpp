#include "sim/fuzz/trial.hpp"

#include <cstring>

#include "models/base/format.hpp"
#include "sim/fuzz/state_probe.hpp"
#include "sim/kernel/intercepted_design.hpp"
#include "sim/scenario/scenario_run.hpp"

namespace ubft::fuzz {
namespace {

/// What else a run costs, in evaluations.
constexpr std::uint64_t kCostOfStarting = 30'000;
constexpr std::uint64_t kCyclesPerEvaluation = 16;

/// A probe for each core of a cluster.
class Probes {
 public:
  explicit Probes(FeatureSet& features) : features_(&features) {}

  void sample(int replica, const Core& core, const CorePins& pins) {
    ++evaluations_;
    for (Watched& it : watched_) {
      if (it.core == &core) return it.probe.sample();
    }
    if (core.state() == nullptr) return;
    const bool is_copy = std::ranges::count(watched_, replica, &Watched::replica) > 0;
    watched_.push_back({&core, replica, StateProbe(*core.state(), pins, is_copy, *features_)});
    watched_.back().probe.sample();
  }

  void finish() {
    for (Watched& it : watched_) it.probe.finish();
  }

  [[nodiscard]] std::uint64_t evaluations() const { return evaluations_; }

 private:
  struct Watched {
    const Core* core;
    int replica;
    StateProbe probe;
  };

  FeatureSet* features_;
  std::vector<Watched> watched_;
  std::uint64_t evaluations_ = 0;
};

/// Pairs what the pins showed, such as a kind of fault that took effect and a change of view.
void add_events(const Result& result, FeatureSet& features) {
  std::vector<Label> events{label_of(label_of("views"), std::bit_width(result.views))};
  for (const auto& [name, times] : result.reached) events.push_back(label_of(name));
  for (const Label one : events) {
    for (const Label other : events) features.add_pair(FeatureKind::kSituation, one, other);
  }
}

}  // namespace

Trial Trial::of(const Scenario& scenario, const CoreDesign& design) {
  if (ScenarioRun::is_skipped(scenario, design))
    return {to_json(scenario, run(scenario, {}, design))};
  FeatureSet features;
  Probes probes(features);
  const InterceptedDesign probed(
      design,
      [&](int replica, Core& core, const CorePins& pins) {
        core.eval();
        probes.sample(replica, core, pins);
      },
      InterceptedDesign::kMaySkip);
  ScenarioRun running(scenario, {.reached = true}, probed);
  while (running.advance()) {
  }
  Result result = running.finish();
  result.warnings.clear();  // `reached` says which faults took effect
  probes.finish();
  add_events(result, features);
  return {to_json(scenario, result), features.listed(),
          kCostOfStarting + probes.evaluations() + result.cycles / kCyclesPerEvaluation};
}

std::string Trial::packed() const {
  std::string text = result + '\0';
  text.append(reinterpret_cast<const char*>(&cost), sizeof(cost));
  text.append(reinterpret_cast<const char*>(features.data()), features.size() * sizeof(Feature));
  return text;
}

Trial Trial::unpack(const std::string& packed) {
  Trial trial{packed.substr(0, packed.find('\0'))};
  std::string_view rest = std::string_view(packed).substr(trial.result.size() + 1);
  rest.remove_prefix(rest.copy(reinterpret_cast<char*>(&trial.cost), sizeof(trial.cost)));
  trial.features.resize(rest.size() / sizeof(Feature));
  rest.copy(reinterpret_cast<char*>(trial.features.data()), rest.size());
  return trial;
}

}  // namespace ubft::fuzz
