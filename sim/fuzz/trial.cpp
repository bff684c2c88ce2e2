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

/// Pairs what the pins showed, such as a kind of fault that took effect and a change of view. A
/// figure counts by its order of magnitude. The longest wait is measured against its bound, so that
/// the search is drawn to runs that come close to failing.
void add_outcomes(const Result& result, const ClusterOptions& options, FeatureSet& features) {
  const auto figure = [](std::string_view name, std::uint64_t value) {
    return label_of(label_of(name), std::bit_width(value));
  };
  const double wait = result.latency_us ? result.latency_us->max : 0;
  const double bound = options.profile.clock.microseconds(*options.starvation_timeout);
  const Label views = figure("views", result.views);
  std::vector<Label> outcomes{
      views, figure("decisions", result.decisions / 64),
      label_of(views, figure("wait", static_cast<std::uint64_t>(8 * wait / bound)))};
  for (const auto& [name, times] : result.reached) outcomes.push_back(label_of(name));
  for (const Label one : outcomes) {
    for (const Label other : outcomes) features.add_pair(FeatureKind::kOutcome, one, other);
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
  add_outcomes(result, running.cluster().options(), features);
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
