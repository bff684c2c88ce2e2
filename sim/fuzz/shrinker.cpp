// The shrinker edits a scenario in the form of its file. So a new key of a load, a stall or a fault
// needs no code here: a list is thinned, and any other value is reset to its default.
//
// No edit may make a scenario unfair, as a partition without its end would be. A hang would then
// have a new cause, and the result would fail on a core that has been fixed.
#include "sim/fuzz/shrinker.hpp"

#include <algorithm>
#include <unordered_set>

#include "models/base/error.hpp"
#include "models/base/format.hpp"
#include "models/io/progress_line.hpp"
#include "sim/cluster/defaults.hpp"
#include "sim/fuzz/scenario_tree.hpp"

namespace ubft {
namespace {

using Names = std::vector<std::string>;

/// Lowered, in place of being reset.
const Names kAmounts{"count", "in_flight", "times", "view", "k"};
const Names kDurations{"at", "after", "until", "heal_after", "delay", "jitter"};
/// Never reset, since a fault or a stall without one of them covers more.
const Names kNarrowingKeys{"replica", "from", "to", "port", "message", "field"};
/// Settings whose defaults are the easiest on a core. So are those of [axi].
const Names kHardships{"first_k", "roce.torn_probability", "roce.memory_error_probability",
                       "core.tail", "core.window"};

/// A longer list is not taken apart item by item.
constexpr std::size_t kMostPieces = 32;

bool is_in(const Names& names, std::string_view name) {
  return std::ranges::count(names, name) > 0;
}

/// An `alter` fault that has lost its last edit changes any field, which is no plainer.
std::ptrdiff_t vague_lies_in(const Scenario& scenario) {
  return std::ranges::count_if(scenario.cluster.node_faults, [](const NodeFault& it) {
    return it.kind == NodeFault::Kind::kAlter && it.edits.empty() && it.field.empty();
  });
}

std::pair<bool, bool> what_was_measured(const Result& result) {
  return {result.decisions > 0, result.latency_us.has_value()};
}

class Shrinker {
 public:
  Shrinker(Scenario start, const Result& failed, const CoreDesign& design)
      : best_{std::move(start), failed.failures.front(), 1},
        result_(failed),
        soonest_failure_(failed.cycles),
        tree_(std::in_place, best_.scenario),
        design_(&design) {
    is_new(best_.scenario);
  }

  void shrink() {
    // Events and short timers go last. They keep a failure in place while the rest changes.
    until_nothing_goes([&] {
      until_nothing_goes([&] { reduce(); });
      for (std::size_t fault = 0; fault < tree_->size("fault"); ++fault) replace_events(fault);
      if (!fails("expect.") && !fails("progress.max_time")) reset_timing();
    });
    if (const Cycle enough = 2 * result_.cycles; best_.scenario.run_for > enough)
      attempt([&](ScenarioTree& it) { it.set_number("run_for", enough); });
  }

  [[nodiscard]] const Shrunk& best() const { return best_; }

 private:
  [[nodiscard]] bool fails(std::string_view check) const {
    return best_.failure.check.starts_with(check);
  }
  /// Whether the failure is about the whole load. A smaller load would then fail for another
  /// reason.
  [[nodiscard]] bool is_about_a_total() const {
    return fails("expect.decisions") || fails("expect.order") || fails("expect.min_lies");
  }
  [[nodiscard]] bool needs_its_loads() const {
    return is_about_a_total() || fails("expect.min_decisions_per_s") ||
           fails("progress.starvation");
  }

  [[nodiscard]] bool is_the_same_failure(const Result& result) const {
    if (result.failures.empty() || result.failures.front().check != best_.failure.check)
      return false;
    if (is_about_a_total()) return result.failures.front().message == best_.failure.message;
    // An expectation also fails when there is nothing left to measure.
    return !fails("expect.") || what_was_measured(result) == what_was_measured(result_);
  }

  bool is_new(const Scenario& scenario) {
    return seen_.insert(std::hash<std::string>()(scenario.to_toml())).second;
  }

  /// Gives up soon after the failure was due. An edit that puts the failure off for long is no
  /// gain.
  [[nodiscard]] Result run_briefly(Scenario scenario) const {
    constexpr Cycle kLeastPatience = 20'000;
    Cycle& end = scenario.run_for ? *scenario.run_for : scenario.max_time;
    if (!fails("progress.max_time")) end = std::min(end, 2 * soonest_failure_ + kLeastPatience);
    return run(scenario, {}, *design_);
  }

  /// Keeps the edit if the check still fails.
  bool attempt(const std::function<void(ScenarioTree&)>& edit) {
    ScenarioTree edited(best_.scenario);
    edit(edited);
    std::optional<Scenario> smaller = edited.to_scenario();
    if (!smaller || vague_lies_in(*smaller) > vague_lies_in(best_.scenario) || !is_new(*smaller))
      return false;
    ++best_.runs;
    Result result = run_briefly(*smaller);
    if (!is_the_same_failure(result)) return false;
    best_.scenario = std::move(*smaller);
    best_.failure = result.failures.front();
    soonest_failure_ = std::min(soonest_failure_, result.cycles);
    result_ = std::move(result);
    tree_.emplace(best_.scenario);
    ++edits_kept_;
    return true;
  }

  bool reset(const Names& paths) {
    return attempt([&](ScenarioTree& it) {
      for (const std::string& path : paths) it.erase(path);
    });
  }

  void until_nothing_goes(const std::function<void()>& pass) const {
    for (std::uint64_t before = kNever; before != edits_kept_; pass()) before = edits_kept_;
  }

  void reduce() {
    Names lists{"fault", "stall"};
    if (!needs_its_loads()) {
      cut_loads_at_the_failure();
      lists.insert(lists.end(), {"load", "propose"});
    }
    for (const std::string& list : lists) thin(list);
    for (const std::string& setting : kHardships) reset({setting});
    for (const std::string& habit : tree_->keys("axi")) reset({"axi." + habit});
    for (const std::string& list : lists) simplify_items(list);
  }

  /// Removes the proposals that the run never came to, all in one try.
  void cut_loads_at_the_failure() {
    attempt([&](ScenarioTree& it) {
      for (std::size_t index = 0; const Load& load : best_.scenario.loads) {
        const std::string path = fmt::format("load[{}].", index++);
        const std::uint64_t offered = result_.decisions + load.in_flight;
        if (it.number(path + "count") > offered) it.set_number(path + "count", offered);
        if (it.size(path + "values") > offered)
          it.erase_items(path + "values", offered, load.size());
      }
    });
  }

  /// Tries the list without each half, then each quarter, and so on.
  void thin(const std::string& list) {
    for (std::size_t chunk = tree_->size(list); chunk > tree_->size(list) / kMostPieces;
         chunk /= 2) {
      for (std::size_t at = 0; at < tree_->size(list);) {
        if (!attempt([&](ScenarioTree& it) { it.erase_items(list, at, chunk); })) at += chunk;
      }
    }
  }

  // NOLINTBEGIN(misc-no-recursion): only as deep as a scenario's tables
  void simplify_items(const std::string& list) {
    for (std::size_t index = 0; index < std::min(tree_->size(list), kMostPieces); ++index)
      simplify_table(fmt::format("{}[{}]", list, index));
  }

  void simplify_table(const std::string& table) {
    for (const std::string& key : tree_->keys(table)) {
      const std::string path = fmt::format("{}.{}", table, key);
      if (is_in(kAmounts, key)) {
        lower_amount(path, key == "k" ? first_k() : 1);
      } else if (is_in(kDurations, key)) {
        lower_time(path, key == "at" ? table + ".until" : "");
      } else if (tree_->size(path) > 0) {
        thin(path);
        simplify_items(path);
      } else if (!tree_->keys(path).empty()) {
        simplify_table(path);
      } else if (!is_in(kNarrowingKeys, key)) {
        reset({path});
      }
    }
  }
  // NOLINTEND(misc-no-recursion)

  [[nodiscard]] std::uint64_t first_k() const {
    return best_.scenario.cluster.first_k.value_or(design_->traits().first_k);
  }

  /// Looks for the least value below `limit` that `is_kept`, to within an eighth. It starts with
  /// small values, whose runs are short, and only then bisects.
  static void find_least(std::uint64_t limit, const std::function<bool(std::uint64_t)>& is_kept) {
    for (std::uint64_t low = 0; limit - low > limit / 8;) {
      const std::uint64_t value = std::min(3 * low, low + (limit - low) / 2);
      is_kept(value) ? limit = value : low = value + 1;
    }
  }

  void lower_amount(const std::string& path, std::uint64_t least) {
    find_least(std::max(tree_->number(path).value_or(0), least) - least, [&](std::uint64_t excess) {
      return attempt([&](ScenarioTree& it) { it.set_number(path, least + excess); });
    });
  }

  /// To whole microseconds. The time at `follower`, if there is one, moves by as much.
  void lower_time(const std::string& path, const std::string& follower) {
    const Picoseconds old = tree_->time(path).value_or(0);
    const std::optional<Picoseconds> following = tree_->time(follower);
    find_least((old + kMicrosecond - 1) / kMicrosecond, [&](std::uint64_t microseconds) {
      const Picoseconds time = microseconds * kMicrosecond;
      return attempt([&](ScenarioTree& it) {
        it.set_time(path, time);
        if (following) it.set_time(follower, *following - old + time);
      });
    });
  }

  /// An event's exact time would always do, but would say less. So only a round time is tried.
  void replace_events(std::size_t index) {
    const std::string fault = fmt::format("fault[{}].", index);
    const auto replace = [&](const std::string& event, const std::string& delay,
                             const std::string& key, Picoseconds time) {
      if (time == kNever || tree_->keys(fault + event).empty()) return;
      attempt([&](ScenarioTree& it) {
        it.erase(fault + event);
        it.erase(fault + delay);
        it.set_time(fault + key, (time + kMicrosecond / 2) / kMicrosecond * kMicrosecond);
      });
    };
    replace("heal_on", "heal_after", "until", result_.fault_spans[index].end.time());
    replace("on", "after", "at", result_.fault_spans[index].start.time());
  }

  /// Timers and time limits were chosen to suit each other, the stack and the signer. So they go
  /// together, and the stack and the signer go only with them.
  void reset_timing() {
    Names paths{"progress_timeout", "starvation_timeout", "max_time"};
    for (const HostSetting& setting : kHostSettings) {
      if (setting.is_time) paths.push_back(fmt::format("core.{}", setting.name));
    }
    const auto reset_with = [&](Names more) {
      more.insert(more.end(), paths.begin(), paths.end());
      reset(more);
    };
    // The profile's own stack may never send a lost packet again.
    const bool loses_for_ever = std::ranges::any_of(
        best_.scenario.cluster.faults,
        [](const LinkFault& it) { return !it.heals() && it.kind != LinkFault::Kind::kDelay; });
    if (!loses_for_ever) reset_with({"roce"});
    reset_with({"signer"});
    reset(paths);
  }

  Shrunk best_;
  Result result_;  // of the best scenario
  Cycle soonest_failure_;
  std::optional<ScenarioTree> tree_;  // of the best scenario
  std::unordered_set<std::size_t> seen_;
  std::uint64_t edits_kept_ = 0;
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
  shrinker.shrink();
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
