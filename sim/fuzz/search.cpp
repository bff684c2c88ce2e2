#include "sim/fuzz/search.hpp"

#include <sys/times.h>
#include <unistd.h>

#include "models/base/error.hpp"
#include "models/base/format.hpp"
#include "models/base/interrupt.hpp"
#include "models/io/escape.hpp"
#include "models/io/files.hpp"
#include "models/io/progress_line.hpp"
#include "sim/debug/bundle.hpp"
#include "sim/fuzz/corpus_folder.hpp"
#include "sim/fuzz/generator.hpp"
#include "sim/fuzz/mutator.hpp"
#include "sim/fuzz/trial.hpp"

namespace ubft {
namespace fuzz {
namespace {

constexpr double kShareGeneratedAfresh = 0.5;
constexpr std::uint64_t kMostListedPerCheck = 100;
constexpr std::uint64_t kMostAnnouncedPerCheck = 3;

/// How many of the runs before run `index` it is drawn from. The rest may still be under way, so
/// leaving them out makes the search the same with any number of jobs. The gap grows, so that a
/// short search learns quickly and a long one keeps many processors busy.
std::uint64_t runs_known_to(std::uint64_t index) {
  return index - std::min({index, 8 + index / 32, std::uint64_t{512}});
}

/// A worker's time counts once it has ended.
double processor_s_with_workers() {
  tms used{};
  times(&used);
  return static_cast<double>(used.tms_utime + used.tms_stime + used.tms_cutime + used.tms_cstime) /
         static_cast<double>(sysconf(_SC_CLK_TCK));
}

class Search {
 public:
  Search(const SearchSpace& space, const SearchOptions& options, const CoreDesign& design)
      : space_(&space),
        options_(&options),
        design_(&design),
        folder_(options.corpus),
        // A search that is resumed must not draw its first scenarios all over again.
        random_(options.seed,
                fmt::format("search {} {}", options.regress.shard.index, folder_.fingerprint())),
        runs_left_(options.runs ? options.regress.shard.share_of(*options.runs) : kNever) {}

  Searched run() {
    Workers workers = options_->regress.workers;
    workers.total_limit = options_->time;
    const ProgressTask task([this](Cycle /*simulated*/) { return progress(); });
    workers.run_while(
        [this](std::size_t index) { return prepare(index); },
        [this](std::size_t index) { return work(pending_.at(index)); },
        [this](std::size_t index, const Workers::Outcome& outcome) {
          pending_.at(index).outcome = outcome;
          while (!has_stopped() && pending_.contains(reported_) && pending_[reported_].outcome)
            report(pending_[reported_++]);
          return !has_stopped();
        });
    // The end may have cut off some runs, and left later ones waiting behind them.
    for (auto& [index, it] : pending_) {
      if (index >= reported_ && it.outcome && !has_stopped()) report(it);
    }
    learn_up_to(kNever);
    return conclude();
  }

 private:
  struct Run {
    Scenario scenario;
    bool is_stored = false;
    std::optional<Corpus::Id> parent;
    std::optional<Workers::Outcome> outcome;
    // These two are set once it is reported.
    Trial trial;
    std::string result;
  };

  [[nodiscard]] bool has_stopped() const {
    return options_->regress.fail_fast && !summary_.finds.empty();
  }

  /// Draws the scenario of the next run, if it is time to.
  bool prepare(std::uint64_t index) {
    if (reported_ < runs_known_to(index)) return false;
    learn_up_to(runs_known_to(index));
    Run next;
    if (std::optional<Scenario> stored = folder_.next_stored(*space_)) {
      next = {.scenario = std::move(*stored), .is_stored = true};
    } else if (runs_left_ == 0) {
      return false;
    } else {
      --runs_left_;
      next = draw();
    }
    next.scenario.cluster.skip_idle = options_->skip_idle;
    pending_[index] = std::move(next);
    return true;
  }

  Run draw() {
    if (!options_->is_guided || corpus_.size() == 0 || random_.chance(kShareGeneratedAfresh)) {
      return {generate_scenario(random_.below(Scenario::kLargestSeed), space_->core, space_->base,
                                space_->profile)};
    }
    const Corpus::Id parent = corpus_.choose(random_);
    const Corpus::Id donor = corpus_.choose(random_);
    return {.scenario = mutate(corpus_.at(parent), corpus_.at(donor), *space_, random_),
            .parent = parent};
  }

  /// Runs in a worker's process.
  [[nodiscard]] std::string work(const Run& it) const {
    try {
      return Trial::of(it.scenario, *design_).packed();
    } catch (const InputError& error) {
      // Only a run shows that a user's file names an argument or an address that the core lacks.
      if (!it.is_stored && !it.parent) throw;
      return Trial{to_json(it.scenario, {.skipped = error.what()})}.packed();
    }
  }

  void report(Run& it) {
    const Workers::Outcome outcome = *std::exchange(it.outcome, Workers::Outcome());
    it.trial =
        outcome.kind == Workers::Outcome::Kind::kAnswered
            ? Trial::unpack(outcome.text)
            : Trial{to_json(it.scenario, result_of_lost_run(outcome, it.scenario,
                                                            options_->regress.workers, *design_))};
    std::filesystem::path file = it.scenario.name;
    const RunRecord record = RunRecord::of(it.trial.result, [&] {
      if (!it.is_stored) file = save_in(options_->out, "fuzz", it.scenario);
      return run_command(file, *design_);
    });
    const double so_far = processor_s();
    it.result = record.result;
    summary_.count(record, it.is_stored, so_far);
    if (it.result == "skip" && it.is_stored)
      CorpusFolder::pass_over(it.scenario.name + ": " + record.message);
    if (it.result != "fail") return;

    const std::uint64_t alike = summary_.finds.at(record.check).runs;
    if (alike <= kMostAnnouncedPerCheck) {
      say(fmt::format("found {} after {:.1f} s: {}\n", printable(record.check), so_far,
                      printable(file.string())),
          stderr);
    }
    if (alike > kMostListedPerCheck) return;
    listed_.push_back(record.as_found(file, so_far));
    listed_.back().place_in_plan = failed_files_.size();
    failed_files_.push_back(file);
  }

  /// A run that failed stays out of the corpus, or the search would dwell on its failure.
  void learn_up_to(std::uint64_t end) {
    for (; !pending_.empty() && pending_.begin()->first < end; pending_.erase(pending_.begin())) {
      const auto& [index, it] = *pending_.begin();
      if (it.parent) corpus_.charge(*it.parent, it.trial.cost, it.result == "fail");
      if (it.result != "pass") continue;
      const auto [is_kept, dropped] =
          corpus_.offer(index, it.scenario, it.trial.features, it.trial.cost,
                        it.is_stored ? Corpus::Bar::kAnyFeature : Corpus::Bar::kEnoughFeatures);
      if (it.is_stored) folder_.adopt(index, it.scenario.name);
      if (is_kept && !it.is_stored) folder_.add(index, it.scenario);
      if (!is_kept) folder_.remove(index);
      for (const Corpus::Id id : dropped) folder_.remove(id);
    }
  }

  Searched conclude() {
    summary_.processor_s = processor_s();
    summary_.corpus = corpus_.size();
    summary_.coverage = corpus_.reached(FeatureKind::kCoverage);
    using enum FeatureKind;
    for (const auto kind : {kSituation, kOutcome, kLasting, kOverlap})
      summary_.combinations += corpus_.reached(kind);
    summary_.is_complete = !interrupted() && (summary_.runs() > 0 || runs_left_ == 0);
    Regression regression{
        .plan = fmt::format("{}-search-{}-{}", UBFT_VERSION, options_->seed, space_->fingerprint()),
        .rtl_hash = design_->rtl_hash(),
        .shard = options_->regress.shard,
        .runs = std::move(listed_),
        .search = summary_};
    regression.sort_runs();
    return {regression, {failed_files_.size(), [files = failed_files_](std::size_t index) {
                           return Scenario::read(files[index]);
                         }}};
  }

  [[nodiscard]] double processor_s() const { return processor_s_with_workers() - began_s_; }

  [[nodiscard]] ProgressTask::Left progress() const {
    return {fmt::format("{} runs, {} failed, {} in the corpus", summary_.runs(),
                        summary_.runs_with("fail"), corpus_.size())};
  }

  const SearchSpace* space_;
  const SearchOptions* options_;
  const CoreDesign* design_;
  CorpusFolder folder_;
  Corpus corpus_;
  Random random_;
  std::uint64_t runs_left_;

  std::map<std::uint64_t, Run> pending_;  // drawn, and not yet learnt from
  std::uint64_t reported_ = 0;            // runs are reported in the order in which they were drawn

  double began_s_ = processor_s_with_workers();
  SearchSummary summary_;
  std::vector<RunRecord> listed_;
  std::vector<std::filesystem::path> failed_files_;
};

}  // namespace
}  // namespace fuzz

Searched guided_search(const SearchSpace& space, const SearchOptions& options,
                       const CoreDesign& design) {
  return fuzz::Search(space, options, design).run();
}

}  // namespace ubft
