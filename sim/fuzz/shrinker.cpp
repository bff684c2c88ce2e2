#include "sim/fuzz/shrinker.hpp"

#include <algorithm>

#include "models/base/error.hpp"
#include "models/base/format.hpp"
#include "models/io/progress_line.hpp"
#include "sim/cluster/defaults.hpp"

namespace ubft {
namespace {

std::pair<bool, bool> what_was_measured(const Result& result) {
  return {result.decisions > 0, result.latency_us.has_value()};
}

class Shrinker {
 public:
  Shrinker(Scenario start, const Result& failed, const CoreDesign& design)
      : best_{std::move(start), failed.failures.front(), 1},
        measured_(what_was_measured(failed)),
        design_(&design) {}

  /// Tries each reduction once. Returns whether the scenario got smaller.
  bool pass() {
    const std::string before = best_.scenario.to_toml();
    thin([](Scenario & it) -> auto& { return it.cluster.node_faults; });
    thin([](Scenario & it) -> auto& { return it.cluster.faults; });
    thin([](Scenario & it) -> auto& { return it.cluster.stalls; });
    if (!counts_decisions() && best_.failure.check != "expect.min_decisions_per_s") {
      thin([](Scenario & it) -> auto& { return it.loads; });
      thin([](Scenario & it) -> auto& { return it.proposals; });
      for (std::size_t load = 0; load < best_.scenario.loads.size(); ++load) shorten(load);
    }
    attempt([](Scenario& it) {
      it.cluster.profile.torn_probability = it.cluster.profile.memory_error_probability = 0;
    });
    attempt([](Scenario& it) { it.cluster.first_k.reset(); });
    for (const AxiHabit& habit : kAxiHabits)
      attempt([&](Scenario& it) { it.cluster.axi.*habit.member = false; });
    return best_.scenario.to_toml() != before;
  }

  [[nodiscard]] const Shrunk& best() const { return best_; }

 private:
  /// Whether the failure is about the whole load. A smaller load would then fail for another
  /// reason.
  [[nodiscard]] bool counts_decisions() const {
    return best_.failure.check == "expect.decisions" || best_.failure.check == "expect.order";
  }

  [[nodiscard]] bool is_the_same_failure(const Result& result) const {
    if (result.failures.empty() || result.failures.front().check != best_.failure.check)
      return false;
    if (counts_decisions()) return result.failures.front().message == best_.failure.message;
    // An expectation also fails when there is nothing left to measure.
    return !best_.failure.check.starts_with("expect.") || what_was_measured(result) == measured_;
  }

  /// Keeps the change if the check still fails.
  template <typename Change>
  bool attempt(Change change) {
    Scenario smaller = best_.scenario;
    change(smaller);
    if (smaller.to_toml() == best_.scenario.to_toml()) return false;
    ++best_.runs;
    const Result result = run(smaller, {}, *design_);
    if (!is_the_same_failure(result)) return false;
    best_.scenario = std::move(smaller);
    best_.failure = result.failures.front();
    return true;
  }

  /// Tries the list without each half, then each quarter, and so on down to each item.
  template <typename List>
  void thin(List list) {
    for (std::ptrdiff_t chunk = std::ssize(list(best_.scenario)); chunk > 0; chunk /= 2) {
      for (std::ptrdiff_t at = 0; at < std::ssize(list(best_.scenario));) {
        const bool went = attempt([&](Scenario& it) {
          auto& items = list(it);
          items.erase(items.begin() + at, items.begin() + std::min(at + chunk, std::ssize(items)));
        });
        if (!went) at += chunk;
      }
    }
  }

  void shorten(std::size_t index) {
    const auto cut_to = [&](std::uint64_t size) {
      return attempt([&](Scenario& it) {
        Load& load = it.loads[index];
        load.count = std::min(load.count, size);
        load.values.resize(std::min<std::uint64_t>(load.values.size(), size));
      });
    };
    // Removing proposals can hide the failure or bring it back, so do not bisect. Try growing
    // sizes from 1 instead.
    const std::uint64_t whole = best_.scenario.loads[index].size();
    for (std::uint64_t size = 1; size < whole && !cut_to(size);) size += 1 + size / 2;
    if (best_.scenario.loads[index].size() > 1) cut_to(best_.scenario.loads[index].size() - 1);
    attempt([&](Scenario& it) { it.loads[index].at = 0; });
  }

  Shrunk best_;
  std::pair<bool, bool> measured_;
  const CoreDesign* design_;
};

}  // namespace

std::optional<Shrunk> shrink(const Scenario& scenario, const CoreDesign& design) {
  const Result result = run(scenario, {}, design);
  if (result.skipped) throw InputError(*result.skipped);
  if (result.failures.empty()) return {};

  // Default timers depend on the faults, so fix the timers before faults are removed. Drop
  // expectations that are not the failure: they describe the whole load, and a smaller load would
  // fail them.
  Scenario start = scenario;
  if (design.traits().has("fault_tolerance")) {
    start.cluster.core = with_defaults(scenario.cluster, design.traits()).core;
  }
  if (!result.failures.front().check.starts_with("expect.")) start.expect = {};
  Shrinker shrinker(start, result, design);
  const ProgressTask task([&](Cycle /*simulated*/) {
    return ProgressTask::Left{size_in_words(shrinker.best().scenario) + " left"};
  });
  for (bool shrank = true; shrank;) shrank = shrinker.pass();
  return shrinker.best();
}

std::string size_in_words(const Scenario& scenario) {
  const auto counted = [](std::uint64_t count, std::string_view thing) {
    return fmt::format("{} {}{}", count, thing, count == 1 ? "" : "s");
  };
  std::uint64_t proposals = scenario.proposals.size();
  for (const Load& load : scenario.loads) proposals += load.size();
  return fmt::format(
      "{}, {} and {}",
      counted(scenario.cluster.faults.size() + scenario.cluster.node_faults.size(), "fault"),
      counted(scenario.cluster.stalls.size(), "stall"), counted(proposals, "proposal"));
}

}  // namespace ubft
