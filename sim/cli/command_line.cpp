#include "sim/cli/command_line.hpp"

#include <unistd.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <tuple>

#include "models/base/error.hpp"
#include "models/base/format.hpp"
#include "models/base/interrupt.hpp"
#include "models/io/files.hpp"
#include "models/io/progress_line.hpp"

namespace ubft::cli {
namespace {

void add_option(CLI::App& command, const Option& option) {
  CLI::Option* added = std::visit(
      [&]<typename Value>(Value* target) {
        if constexpr (std::is_same_v<Value, bool>) {
          return command.add_flag(option.name, *target, option.help);
        } else {
          return command.add_option(option.name, *target, option.help);
        }
      },
      option.target);
  added->required(option.is_required);
  if (!option.value.empty()) added->type_name(option.value);
  if (option.help.empty()) added->group("");
  if (!option.needs.empty()) added->needs(option.needs);
  if (added->nonpositional() && std::holds_alternative<std::vector<std::string>*>(option.target))
    added->delimiter(',')->allow_extra_args(false);
}

void add_command(CLI::App& app, const Command& command, ExitCode& code) {
  CLI::App& parent = command.parent.empty() ? app : *app.get_subcommand(command.parent);
  CLI::App& added = *parent.add_subcommand(command.name, command.help);
  for (const Option& option : command.options) add_option(added, option);
  if (command.action) added.callback([&] { code = command.action(); });
}

/// CLI11 only says that it did not expect a word. This suggests the nearest word that it accepts.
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

ExitCode dispatch(const std::vector<Command>& commands, int argc, char** argv) {
  CLI::App app("Cycle-accurate simulation of uBFT cores", "ubft-sim");
  app.set_version_flag("--version", "ubft-sim " UBFT_VERSION);
  app.require_subcommand(0, 1);

  ExitCode code = kBadInput;  // until a command runs
  for (const Command& command : commands) add_command(app, command, code);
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
  if (code == kBadInput) fmt::print(stderr, "{}", app.help());
  if ((std::fflush(stdout) != 0 || std::ferror(stdout) != 0) && reader_has_left == 0) {
    throw EnvironmentError("cannot write to standard output");
  }
  return code;
}

}  // namespace

ExitCode run_command_line(const std::vector<Command>& commands, int argc, char** argv) {
  std::signal(SIGXFSZ, SIG_IGN);  // a limit on file size is then an error like a full disk
  // The FST writers map files into memory, so a full disk shows up as SIGBUS.
  std::signal(SIGBUS, [](int /*caught*/) {
    constexpr std::string_view kCause = "error: cannot write a temporary file; is the disk full?\n";
    std::ignore = write(STDERR_FILENO, kCause.data(), kCause.size());
    _exit(kEnvironmentFailed);
  });
  protect_inputs();
  const ProgressLine progress(STDERR_FILENO);
  try {
    return dispatch(commands, argc, argv);
  } catch (const Interrupted& interruption) {
    say(fmt::format("{}\n", interruption.what()), stderr);
    // A shell stops its script only if the program dies of the signal.
    std::fflush(stdout);
    std::signal(interrupting_signal, SIG_DFL);
    std::raise(interrupting_signal);
    return kEnvironmentFailed;
  } catch (const std::exception& error) {
    say(fmt::format("error: {}\n", cause_of(error)), stderr);
    return exit_code_for(error);
  }
}

}  // namespace ubft::cli
