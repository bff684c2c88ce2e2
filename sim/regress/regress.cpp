#include "sim/regress/regress.hpp"

#include <set>

#include "models/base/error.hpp"
#include "models/base/format.hpp"
#include "models/base/text.hpp"
#include "models/io/escape.hpp"
#include "models/io/files.hpp"
#include "models/io/progress_line.hpp"
#include "sim/debug/bundle.hpp"

namespace ubft {
namespace {

using Outcome = Workers::Outcome;

constexpr std::size_t kBundlesPerCheck = 3;
constexpr std::size_t kMostBundles = 9;
constexpr std::size_t kMostPages = 100;

/// The failed runs to repeat. Each check's first run is chosen before any check's second.
std::vector<const RunRecord*> runs_to_repeat(const Regression& regression, std::size_t per_check,
                                             std::size_t most) {
  std::vector<const RunRecord*> chosen;
  const std::vector<Regression::Group> groups = regression.by_check();
  for (std::size_t rank = 0; rank < per_check; ++rank) {
    for (const auto& [check, runs] : groups) {
      if (rank < runs.size() && !check.starts_with("worker.") && chosen.size() < most)
        chosen.push_back(runs[rank]);
    }
  }
  return chosen;
}

void warn_about(const RunRecord& run, std::string_view trouble) {
  say(fmt::format("warning: {} with seed {}: {}\n", printable(run.scenario), run.seed, trouble),
      stderr);
}

}  // namespace

Result result_of_lost_run(const Outcome& outcome, const Scenario& scenario, const Workers& workers,
                          const CoreDesign& design) {
  const Failure failure =
      outcome.kind == Outcome::Kind::kCrashed
          ? Failure{.check = kWorkerSurvives.name, .message = "the worker crashed: " + outcome.text}
          : Failure{.check = kWorkerTimeLimit.name,
                    .message = fmt::format("the run took more than {} s of wall time",
                                           workers.time_limit.count())};
  return {.seed = scenario.cluster.seed,
          .failures = {failure},
          .wall_s = outcome.wall.count(),
          .rtl_hash = design.rtl_hash()};
}

Regression regress(const Plan& plan, const RegressOptions& options, const CoreDesign& design) {
  Regression regression{fmt::format("{}-{}", UBFT_VERSION, plan.fingerprint), design.rtl_hash(),
                        plan.size, options.shard};
  const std::size_t share = options.shard.share_of(plan.size);
  std::size_t failed = 0;
  const auto job = [&](std::size_t position) {
    const Scenario scenario = plan.scenario(options.shard.run_at(position));
    const bool is_generated = static_cast<bool>(plan.save);
    Result result = run(scenario, {.reached = is_generated}, design);
    // Do not warn about generated faults that had no effect. `reached` says which ones took effect.
    if (is_generated) result.warnings.clear();
    return to_json(scenario, result);
  };
  const ProgressTask task([&](Cycle /*simulated*/) {
    ProgressTask::Left left = ProgressTask::Left::of(share - regression.runs.size(), share, "run");
    if (failed > 0) left.text += fmt::format(", {} failed", failed);
    return left;
  });
  options.workers.run(share, job, [&](std::size_t position, const Outcome& outcome) {
    const Scenario scenario = plan.scenario(options.shard.run_at(position));
    RunRecord& record = regression.runs.emplace_back(RunRecord::of(
        outcome.kind == Outcome::Kind::kAnswered
            ? outcome.text
            : to_json(scenario, result_of_lost_run(outcome, scenario, options.workers, design)),
        [&] {
          return plan.save ? run_command(plan.save(scenario), design)
                           : fmt::format("{} --seed {}", run_command(scenario.name, design),
                                         scenario.cluster.seed);
        }));
    record.place_in_plan = options.shard.run_at(position);
    if (record.result == "fail") ++failed;
    return failed == 0 || !options.fail_fast;
  });
  regression.sort_runs();
  return regression;
}

void add_bundles(Regression& regression, const Plan& plan, Workers workers,
                 const std::filesystem::path& out, const CoreDesign& design) {
  const std::vector<const RunRecord*> chosen =
      runs_to_repeat(regression, kBundlesPerCheck, kMostBundles);
  std::vector<Scenario> scenarios;
  std::set<std::filesystem::path> taken;
  for (const RunRecord* run : chosen) {
    Scenario& scenario = scenarios.emplace_back(plan.scenario(run->place_in_plan));
    std::filesystem::path folder = out / BundleFiles(scenario).folder.filename();
    if (!taken.insert(folder).second) folder += fmt::format("-{}", run->place_in_plan);
    scenario.cluster.bundle = folder;
  }
  const auto job = [&](std::size_t index) {
    Snapshots snapshots;
    Result result = run(scenarios[index], {}, snapshots, design);
    if (result.passed()) return std::string("-It passed when it ran again.");
    const std::string report = investigate(scenarios[index], result, snapshots, design);
    return result.bundle.empty() ? '-' + report : '+' + result.explanation;
  };
  std::size_t left = chosen.size();
  const ProgressTask task(
      [&](Cycle /*simulated*/) { return ProgressTask::Left::of(left, chosen.size(), "bundle"); });
  workers.time_limit *= 3;  // a bundle may run the scenario twice, and writes waves
  workers.run(chosen.size(), job, [&](std::size_t index, const Outcome& outcome) {
    --left;
    if (outcome.kind == Outcome::Kind::kAnswered && outcome.text.starts_with('+')) {
      regression.bundles.push_back({chosen[index]->scenario, chosen[index]->seed,
                                    scenarios[index].cluster.bundle, outcome.text.substr(1)});
    } else {
      const std::string_view cause = outcome.kind == Outcome::Kind::kAnswered
                                         ? trimmed(std::string_view(outcome.text).substr(1))
                                         : "Its replay crashed, or ran out of time.";
      warn_about(*chosen[index], cause);
    }
    return true;
  });
  regression.sort_runs();
}

void add_pages(Regression& regression, const Plan& plan, const Workers& workers,
               const std::filesystem::path& out, const CoreDesign& design) {
  const std::vector<const RunRecord*> chosen = runs_to_repeat(regression, kMostPages, kMostPages);
  const auto page_of = [&](const RunRecord& run) {
    const std::filesystem::path name =
        BundleFiles(plan.scenario(run.place_in_plan)).folder.filename();
    return out / "pages" / fmt::format("{}-{}.html", name.string(), run.place_in_plan);
  };
  const auto job = [&](std::size_t index) -> std::string {
    try {
      make_folder(out / "pages");
      run(plan.scenario(chosen[index]->place_in_plan),
          {.html = page_of(*chosen[index]), .html_ports = false}, design);
      return "+";
    } catch (const InputError& error) {
      return error.what();  // a folder that cannot be written must not hide the failed checks
    }
  };
  std::size_t left = chosen.size();
  const ProgressTask task(
      [&](Cycle /*simulated*/) { return ProgressTask::Left::of(left, chosen.size(), "page"); });
  workers.run(chosen.size(), job, [&](std::size_t index, const Outcome& outcome) {
    --left;
    RunRecord& record =
        regression.runs[static_cast<std::size_t>(chosen[index] - regression.runs.data())];
    const bool has_answered = outcome.kind == Outcome::Kind::kAnswered;
    if (has_answered && outcome.text == "+") {
      record.page = page_of(record);
    } else {
      warn_about(record,
                 "There is no page: " +
                     (has_answered ? outcome.text : "its run crashed, or ran out of time."));
    }
    return true;
  });
}

}  // namespace ubft
