#include "sim/debug/bundle.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "models/base/files.hpp"
#include "models/base/text.hpp"
#include "sim/cluster/cluster.hpp"
#include "sim/debug/investigator.hpp"
#include "sim/debug/save_file.hpp"
#include "sim/trace/transaction.hpp"

namespace ubft {
namespace {

namespace fs = std::filesystem;

// Longer than a follower's round on the default profile.
constexpr Cycle kCyclesBefore = 5000;
constexpr Cycle kCyclesAfter = 1000;
// What follows a failure helps too, and GTKWave scrolls only to where a whole page of waves begins.
constexpr Cycle kAftermath = 100;

fs::path folder_for(const Scenario& scenario) {
  if (!scenario.cluster.bundle.empty()) return scenario.cluster.bundle;
  const fs::path file = scenario.name;
  if (file.filename() == "resolved.toml" && fs::exists(file.parent_path() / "failure.txt"))
    return fs::absolute(file).parent_path();
  std::string name = file.stem().string().substr(0, 100);
  std::ranges::replace_if(
      name, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '-'; }, '_');
  return fs::path("waves") / fmt::format("{}-seed{}", name, scenario.cluster.seed);
}

/// A timeout fires long after its cause, and expectations are judged after the quiet period.
Cycle cycle_to_show(const Result& failed) {
  const Failure& first = failed.failures.front();
  const bool is_late = first.check == "progress.timeout" || first.check.starts_with("expect.");
  return is_late ? std::min(first.cycle, failed.progress_stopped_at) : first.cycle;
}

/// Decodes the transactions in a window, and marks the failure among them.
class Transcript : public Observer {
 public:
  Transcript(const ClusterOptions& options, const CoreDesign& design, Cycle marked,
             std::string mark)
      : design_(&design),
        clock_(options.profile.clock),
        window_(options.window),
        marked_(marked),
        mark_(std::move(mark)) {}

  [[nodiscard]] bool watches(Port port) const override { return port != Port::kMemory; }
  void on_transfer(const Transfer& transfer) override {
    if (!window_.holds(transfer.cycle)) return;
    add(Transaction::of(transfer, message_of(transfer, *design_)));
  }
  [[nodiscard]] bool watches_network() const override { return true; }
  void on_rdma(const RdmaEvent& event) override {
    if (window_.holds(clock_.cycles_in(event.time))) add(Transaction::of(event, clock_));
  }

  void on_ports(int /*replica*/, const CorePins& pins) override {
    pin_groups_ = pin_groups_of(pins);
  }

  [[nodiscard]] const std::vector<WaveGroup>& pin_groups() const { return pin_groups_; }
  [[nodiscard]] std::string text() const { return text_ + mark_; }

 private:
  void add(const Transaction& transaction) {
    if (transaction.cycle > marked_) text_ += std::exchange(mark_, {});
    text_ += transaction.to_line();
  }

  const CoreDesign* design_;
  Clock clock_;
  Window window_;
  Cycle marked_;
  std::string mark_;
  std::string text_ = Transaction::heading();
  std::vector<WaveGroup> pin_groups_;
};

/// With copies of the files that it reads, so that it outlives them. It saves nothing.
Scenario self_contained(Scenario scenario, const fs::path& folder) {
  scenario.saves.clear();
  int count = 0;
  for (std::vector<MemoryBlock>* blocks : {&scenario.cluster.memory, &scenario.expect.memory}) {
    for (MemoryBlock& block : *blocks) {
      if (block.file.empty()) continue;
      // The file keeps its name, since failures give it.
      MemoryBlock copy = block;
      copy.file = folder / fmt::format("memory{}", count++) / block.file.filename();
      if (block.file_of(0) != block.file_of(1) && copy.file_of(0) == copy.file_of(1))
        copy.file = copy.file.parent_path() / "{replica}" / copy.file.filename();
      for (int replica = 0; replica < scenario.cluster.replicas; ++replica) {
        if (!block.is_at(replica)) continue;
        make_folder(copy.file_of(replica).parent_path());
        write_file(copy.file_of(replica), read_file(block.file_of(replica), MemoryBlock::kLargest));
      }
      block = copy;
    }
  }
  return scenario;
}

std::string verdict_on(const Result& replayed, const Result& failed) {
  if (replayed.digest == failed.digest && replayed.cycles == failed.cycles &&
      describe(replayed.failures) == describe(failed.failures)) {
    return "The replay was identical.";
  }
  return fmt::format(
      "THE REPLAY DIFFERED, so these waves may not show the failure: it took {} cycles, with "
      "digest {}.",
      replayed.cycles, replayed.digest);
}

/// Returns the lines that say what to do next.
std::string write_bundle(const Scenario& scenario, Result& failed, const CoreDesign& design) {
  const BundleFiles files(scenario);
  make_folder(files.folder);
  const Failure& first = failed.failures.front();
  const Cycle shown = cycle_to_show(failed);
  Scenario replay = self_contained(scenario.resolved(design.traits()), files.folder);
  ClusterOptions& options = replay.cluster;
  options.engine = Engine::kNative;  // SystemC cannot start again, and gives the same digest
  options.waves = files.waves;
  options.window.from = shown - std::min(shown, kCyclesBefore);
  options.window.to =
      std::min(options.window.from + kCyclesBefore + kCyclesAfter, failed.cycles + kAftermath);

  Investigator investigator(options, design, failed);
  Transcript transcript(options, design, shown, fmt::format("^^^ {}\n", describe(first)));
  const Result replayed =
      run(replay, {.observers = {&investigator, &transcript}, .aftermath = kAftermath}, design);
  const Investigator::Explanation explanation = investigator.explain();
  failed.explanation = explanation.text;

  const Clock clock = options.profile.clock;
  // In the second half of a cycle its inputs have settled too.
  const WaveView view{options.replicas,
                      explanation.replica.value_or(0),
                      explanation.port,
                      clock.time_of(shown) + clock.period / 2,
                      clock,
                      transcript.pin_groups()};
  write_file(files.view, to_save_file(view, design));
  write_file(files.transactions, transcript.text());
  write_file(files.scenario_file, replay.to_toml(files.folder));
  write_file(
      files.script,
      fmt::format("{} run {}\n", shell_word(design.simulator()),
                  shell_word(fs::absolute(files.scenario_file).lexically_normal().string())));
  fs::permissions(files.script, fs::perms::owner_exec, fs::perm_options::add);
  const std::string next_steps =
      fmt::format("{} Cycles {} to {} are in {}\n  reproduce: {}\n  view:      gtkwave {} {}\n",
                  verdict_on(replayed, failed), options.window.from, options.window.to,
                  shell_path(files.folder), run_command(files.scenario_file, design),
                  shell_path(files.waves), shell_path(files.view));
  std::string report =
      (failed.explanation.empty() ? "" : '\n' + failed.explanation) + '\n' + next_steps;
  if (options.stack)
    report += "That command runs on the model, since a scenario cannot name your own stack.\n";
  write_file(files.report, describe(failed.failures) + report);
  failed.bundle = files.folder;
  return report;
}

}  // namespace

BundleFiles::BundleFiles(const Scenario& scenario) : folder(folder_for(scenario)) {}

std::string investigate(const Scenario& scenario, Result& failed, const CoreDesign& design) {
  try {
    return write_bundle(scenario, failed, design);
  } catch (const InputError& error) {
    // The failed check matters more than a folder that cannot be written.
    return fmt::format("\nThere is no bundle: {}\n", error.what());
  }
}

std::string run_command(const fs::path& file, const CoreDesign& design) {
  const std::string simulator = design.simulator();
  std::string program = fs::path(simulator).has_parent_path() ? shell_path(simulator) : simulator;
  if (program != simulator && program.find('/') == std::string::npos) program.insert(0, "./");
  return fmt::format("{} run {}", program, shell_path(file));
}

}  // namespace ubft
