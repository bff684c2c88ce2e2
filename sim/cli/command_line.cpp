#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <cstdio>

#include "models/base/error.hpp"
#include "sim/cli/commands.hpp"

namespace ubft::cli {
namespace {

void add_run(CLI::App& app, ExitCode& code) {
  auto arguments = std::make_shared<RunArguments>();
  CLI::App& command = *app.add_subcommand("run", "Run one scenario");
  command.add_option("FILE", arguments->scenario, "A scenario in TOML; without one, a bundled one");
  command.add_option("--seed", arguments->seed, "Replace the scenario's seed")->type_name("N");
  command.add_option("--json", arguments->json, "Write the result")->type_name("FILE");
  CLI::Option* log =
      command.add_option("--log", arguments->log, "Write every stream handshake as JSON Lines")
          ->type_name("FILE");
  command.add_flag("--log-memory", arguments->log_memory, "Log m_axi too")->needs(log);
  command.add_option("--waves", arguments->waves, "Write every replica's signals, as .fst or .vcd")
      ->type_name("FILE");
  command.add_option("--power-up", arguments->power_up, "State before reset (default: random)")
      ->type_name("zero|one|random");
  // Internal: tells ./dev which core to build.
  command.add_flag("--print-replicas", arguments->print_replicas)->group("");
  command.callback([&code, arguments] { code = run_scenario(*arguments); });
}

void add_word_command(CLI::App& command, const std::string& operands, const std::string& help,
                      decltype(&decode) action, ExitCode& code) {
  auto kind = std::make_shared<std::string>();
  auto words = std::make_shared<std::vector<std::string>>();
  command.add_option("KIND", *kind, "meta, input, decision or status")->required();
  command.add_option(operands, *words, help);
  command.callback([&code, action, kind, words] { code = action(*kind, *words); });
}

/// CLI11 only says that it did not expect a word; name the nearest that it would have taken.
std::string explain_extra(const CLI::App& app) {
  const CLI::App* command = &app;
  while (!command->get_subcommands().empty()) command = command->get_subcommands().front();
  const std::string word = app.remaining(true).front();
  std::vector<std::string> names;
  if (word.starts_with('-')) {
    for (const CLI::Option* option : command->get_options()) {
      if (option->nonpositional() && !option->get_group().empty())
        names.push_back(option->get_name());
    }
  } else {
    for (const CLI::App* child : command->get_subcommands({})) names.push_back(child->get_name());
  }
  if (names.empty()) return "one argument too many: " + quote(word);
  return unknown_name(word.starts_with('-') ? "option" : "command", word,
                      std::vector<std::string_view>(names.begin(), names.end()));
}

ExitCode dispatch(int argc, char** argv) {
  CLI::App app("Cycle-accurate simulation of uBFT cores", "ubft-sim");
  app.set_version_flag("--version", "ubft-sim " UBFT_VERSION);
  app.require_subcommand(0, 1);

  ExitCode code = kBadInput;
  add_run(app, code);
  app.add_subcommand("checks", "List every check")->callback([&] { code = list_checks(); });
  add_word_command(*app.add_subcommand("decode", "Print the fields of words"), "HEX",
                   "Without any, reads a word per line from standard input", decode, code);
  add_word_command(*app.add_subcommand("encode", "Print a word from its fields"), "FIELDS",
                   "Each as name=value; the rest are 0", encode, code);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return kPassed;
  } catch (const CLI::ExtrasError&) {
    throw InputError(explain_extra(app));
  } catch (const CLI::ParseError& error) {
    throw InputError(fmt::format("{} (see --help)", error.what()));
  }
  if (app.get_subcommands().empty()) fmt::print(stderr, "{}", app.help());
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    throw EnvironmentError("cannot write to standard output");
  }
  return code;
}

}  // namespace

ExitCode run_command_line(int argc, char** argv) {
  try {
    return dispatch(argc, argv);
  } catch (const std::exception& error) {
    fmt::print(stderr, "error: {}\n", error.what());
    return exit_code_for(error);
  }
}

}  // namespace ubft::cli
