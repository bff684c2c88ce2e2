#include <unistd.h>

#include <cstdlib>

#include "models/base/error.hpp"
#include "models/base/files.hpp"
#include "sim/cli/commands.hpp"
#include "sim/scenario/run.hpp"

namespace ubft::cli {

ExitCode run_scenario(const RunArguments& arguments) {
  Scenario scenario =
      arguments.scenario ? Scenario::read(*arguments.scenario) : Scenario::bundled();
  const auto seed = [](std::string_view text) {
    return parse_unsigned(text, Scenario::kLargestSeed);
  };
  scenario.cluster.seed =
      read_option("--seed", arguments.seed, seed).value_or(scenario.cluster.seed);
  scenario.cluster.power_up =
      static_cast<PowerUp>(choose("--power-up", arguments.power_up, {"zero", "one", "random"}));
  scenario.cluster.engine =
      static_cast<Engine>(choose("--engine", arguments.engine, {"native", "systemc"}));
  scenario.cluster.waves = arguments.waves;
  require_different_files({arguments.scenario.value_or(""), arguments.json, arguments.log,
                           arguments.waves, arguments.pcap});
  if (arguments.print_model) {
    fmt::print("{}_{}\n", arguments.engine, scenario.cluster.replicas);
    return kPassed;
  }

  // Opened first, so that a bad path does not cost a whole run.
  std::optional<OutputFile> json;
  if (!arguments.json.empty()) json.emplace(arguments.json);

  const Result result = run(
      scenario, {.log = arguments.log, .log_memory = arguments.log_memory, .pcap = arguments.pcap});
  const bool in_colour = isatty(STDOUT_FILENO) != 0 && std::getenv("NO_COLOR") == nullptr;
  fmt::print("{}", to_summary(scenario, result, in_colour));
  if (json) {
    json->write(to_json(scenario, result));
    json->commit();
  }
  if (result.skipped) return kSkipped;
  return result.passed() ? kPassed : kCheckFailed;
}

ExitCode list_checks() {
  for (const CheckInfo& check : kChecks) fmt::print("{:<28} {}\n", check.name, check.meaning);
  return kPassed;
}

}  // namespace ubft::cli
