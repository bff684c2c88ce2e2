#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "models/base/error.hpp"
#include "models/base/files.hpp"
#include "sim/cli/commands.hpp"
#include "sim/scenario/run.hpp"

namespace ubft::cli {
namespace {

PowerUp power_up_named(std::string_view name) {
  constexpr std::array<std::string_view, 3> kNames{"zero", "one", "random"};
  const auto* found = std::ranges::find(kNames, name);
  if (found == kNames.end()) throw InputError(unknown_name("--power-up", name, kNames));
  return static_cast<PowerUp>(found - kNames.begin());
}

std::uint64_t seed_from(std::string_view text) {
  try {
    return parse_unsigned(text, Scenario::kLargestSeed);
  } catch (const InputError& error) {
    throw InputError(fmt::format("--seed: {}", error.what()));
  }
}

}  // namespace

ExitCode run_scenario(const RunArguments& arguments) {
  Scenario scenario =
      arguments.scenario ? Scenario::read(*arguments.scenario) : Scenario::bundled();
  if (arguments.seed) scenario.cluster.seed = seed_from(*arguments.seed);
  scenario.cluster.power_up = power_up_named(arguments.power_up);
  scenario.cluster.waves = arguments.waves;
  require_different_files(
      {arguments.scenario.value_or(""), arguments.json, arguments.log, arguments.waves});
  if (arguments.print_replicas) {
    fmt::print("{}\n", scenario.cluster.replicas);
    return kPassed;
  }

  // Opened first, so that a bad path does not cost a whole run.
  std::optional<OutputFile> json;
  if (!arguments.json.empty()) json.emplace(arguments.json);

  const Result result = run(scenario, {.log = arguments.log, .log_memory = arguments.log_memory});
  const bool in_colour = isatty(STDOUT_FILENO) != 0 && std::getenv("NO_COLOR") == nullptr;
  fmt::print("{}", to_summary(scenario, result, in_colour));
  if (json) {
    json->write(to_json(scenario, result));
    json->commit();
  }
  return result.passed() ? kPassed : kCheckFailed;
}

ExitCode list_checks() {
  for (const CheckInfo& check : kChecks) fmt::print("{:<28} {}\n", check.name, check.meaning);
  return kPassed;
}

}  // namespace ubft::cli
