// Measures what the framework costs beside the RTL. docs/performance.md gives the method.
#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <ctime>
#include <functional>

#include "models/base/error.hpp"
#include "models/base/files.hpp"
#include "sim/bench/floor.hpp"
#include "sim/scenario/run.hpp"
#include "sim/trace/json.hpp"

namespace ubft::bench {
namespace {

constexpr std::size_t kRuns = 5;
constexpr std::uint64_t kSaturating = 4096;

Scenario leader_load(std::uint64_t count, std::uint64_t in_flight) {
  return {.cluster = {.keep_history = false}, .loads = {{.count = count, .in_flight = in_flight}}};
}

/// Runs each job in turn, so that a noisy spell hits them alike, and gives their median CPU times.
std::vector<double> median_seconds(const std::vector<std::function<void()>>& jobs) {
  std::vector<std::array<double, kRuns>> seconds(jobs.size());
  for (std::size_t round = 0; round < kRuns; ++round) {
    for (std::size_t job = 0; job < jobs.size(); ++job) {
      const std::clock_t start = std::clock();
      jobs[job]();
      seconds[job][round] = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    }
  }
  std::vector<double> medians;
  for (auto& runs : seconds) {
    std::ranges::sort(runs);
    medians.push_back(runs[kRuns / 2]);
  }
  return medians;
}

Json measure_speed(std::string_view name, const Scenario& scenario) {
  const Floor floor(scenario);
  const std::vector<double> seconds =
      median_seconds({[&] { run(scenario); }, [&] { floor.replay(); }});
  const auto cycles = static_cast<double>(floor.cycles());
  fmt::print("{:<10} {:>10} {:>12.0f} {:>12.0f} {:>7.2f}\n", name, floor.cycles(),
             cycles / seconds[0], cycles / seconds[1], seconds[1] / seconds[0]);
  return {{"cycles", floor.cycles()},
          {"cycles_per_s", cycles / seconds[0]},
          {"floor_cycles_per_s", cycles / seconds[1]},
          {"floor_ratio", seconds[1] / seconds[0]}};
}

/// A peak never falls, so each run gets a process of its own.
long peak_kib(std::uint64_t decisions) {
  const pid_t child = fork();
  if (child == 0) _exit(run(leader_load(decisions, kSaturating)).passed() ? 0 : 1);
  int status = 0;
  rusage usage{};
  if (child < 0 || wait4(child, &status, 0, &usage) != child || status != 0) {
    throw std::runtime_error(fmt::format("the run of {} decisions failed", decisions));
  }
  return usage.ru_maxrss;
}

Json measure_memory() {
  const long smaller = peak_kib(200'000);
  const long larger = peak_kib(1'000'000);
  const double ratio = static_cast<double>(larger) / static_cast<double>(smaller);
  fmt::print("peak memory: {} KiB at 200,000 decisions, {} KiB at 1,000,000, ratio {:.3f}\n\n",
             smaller, larger, ratio);
  return {{"peak_kib_200k", smaller}, {"peak_kib_1m", larger}, {"ratio", ratio}};
}

void measure(const std::string& json_file) {
  std::optional<OutputFile> file;
  if (!json_file.empty()) file.emplace(json_file);

  Json report{{"format", 1}, {"version", UBFT_VERSION}, {"rtl_hash", linked_design().rtl_hash()}};
  report["memory"] = measure_memory();  // first, while this process is still small
  fmt::print("3 replicas, all checks on; cycles per second of CPU time, median of {}\n", kRuns);
  fmt::print("{:<10} {:>10} {:>12} {:>12} {:>7}\n", "load", "cycles", "framework", "floor",
             "ratio");
  report["saturated"] = measure_speed("saturated", leader_load(50'000, kSaturating));
  report["light"] = measure_speed("light", leader_load(200, 1));
  report["floor_ratio"] = report["saturated"]["floor_ratio"];

  if (file) {
    file->write(to_line(report, 2));
    file->commit();
  }
}

}  // namespace
}  // namespace ubft::bench

int main(int argc, char** argv) try {
  CLI::App app("Measure simulation speed and memory", "ubft-bench");
  std::string json_file;
  app.add_option("--json", json_file, "Write the figures")->type_name("FILE");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  ubft::bench::measure(json_file);
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return ubft::exit_code_for(error);
}
