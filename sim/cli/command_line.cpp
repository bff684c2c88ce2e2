#include <unistd.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <tuple>

#include "models/base/error.hpp"
#include "models/base/files.hpp"
#include "models/base/format.hpp"
#include "models/base/interrupt.hpp"
#include "sim/cli/commands.hpp"

namespace ubft::cli {
namespace {

void add_window(CLI::App& command, std::optional<std::string>& from, std::optional<std::string>& to,
                const std::string& what) {
  command.add_option("--from", from, "Start " + what + " at this cycle, or a time such as 20us")
      ->type_name("T");
  command.add_option("--to", to, "End there")->type_name("T");
}

void add_out(CLI::App& command, std::string& out) {
  command.add_option("--out", out, "The folder for a failure's bundle (default: one under waves/)")
      ->type_name("DIR");
}

void add_init(CLI::App& app, ExitCode& code) {
  auto arguments = std::make_shared<InitArguments>();
  CLI::App& command = *app.add_subcommand("init", "Write a project that simulates your kernel");
  command.add_option("SOURCE", arguments->sources, "Files of RTL, .f lists or folders")->required();
  command.add_option("--top", arguments->top, "The top module (default: the one that none uses)")
      ->type_name("M");
  command.add_option("--empty", arguments->empty_modules, "Modules without source to do without")
      ->type_name("M,...")
      ->delimiter(',')
      ->allow_extra_args(false);
  command.add_option("--out", arguments->out, "The project's folder (default: this one)")
      ->type_name("DIR");
  command.callback([&code, arguments] { code = init(*arguments); });
}

void add_run(CLI::App& app, ExitCode& code) {
  auto arguments = std::make_shared<RunArguments>();
  CLI::App& command = *app.add_subcommand("run", "Run one scenario");
  command.add_option("FILE", arguments->scenario,
                     "A scenario in TOML; without one, the core's own or a bundled one");
  command.add_option("--seed", arguments->seed, "Replace the scenario's seed")->type_name("N");
  command.add_option("--json", arguments->json, "Write the result")->type_name("FILE");
  CLI::Option* log =
      command.add_option("--log", arguments->log, "Write every stream handshake as JSON Lines")
          ->type_name("FILE");
  command.add_flag("--log-memory", arguments->log_memory, "Log m_axi too")->needs(log);
  command.add_option("--waves", arguments->waves, "Write every replica's signals, as .fst or .vcd")
      ->type_name("FILE");
  command.add_option("--timeline", arguments->timeline, "Write a trace for Perfetto, as JSON")
      ->type_name("FILE");
  add_window(command, arguments->from, arguments->to, "waves and the timeline");
  CLI::Option* chart =
      command.add_option("--chart", arguments->chart, "Draw a round as a sequence chart, as .svg")
          ->type_name("FILE");
  command
      .add_option("--rounds", arguments->rounds, "The k of each round to draw (default: the first)")
      ->type_name("A..B")
      ->needs(chart);
  command.add_flag("--ports", arguments->ports,
                   "Say where each port's cycles went, and name the bottleneck");
  add_out(command, arguments->out);
  command.add_option("--pcap", arguments->pcap, "Write the traffic as RoCEv2 frames")
      ->type_name("FILE");
  command
      .add_option("--power-up", arguments->power_up, "Replace the scenario's state before reset")
      ->type_name("zero|one|random");
  command.add_option("--engine", arguments->engine, "What runs the core (default: native)")
      ->type_name("native|systemc");
  // Internal: tells ./dev which core to build.
  command.add_flag("--print-model", arguments->print_model)->group("");
  command.callback([&code, arguments] { code = run_scenario(*arguments); });
}

void add_log_commands(CLI::App& app, ExitCode& code) {
  auto arguments = std::make_shared<LogArguments>();
  const auto add = [&](const char* name, const char* help,
                       decltype(&print_log) action) -> CLI::App& {
    CLI::App& command = *app.add_subcommand(name, help);
    command.add_option("LOG", arguments->log, "What `run --log` wrote")->required();
    command.add_option("--replica", arguments->replicas, "Only these replicas")
        ->type_name("N,...")
        ->delimiter(',')
        ->allow_extra_args(false);
    command.add_option("--port", arguments->ports, "Only these ports, rdma_landed or rdma_dropped")
        ->type_name("P,...")
        ->delimiter(',')
        ->allow_extra_args(false);
    add_window(command, arguments->from, arguments->to, "looking");
    command.callback([&code, action, arguments] { code = action(*arguments); });
    return command;
  };
  add("log", "Print a log's transactions, decoded", print_log)
      .add_flag("--json", arguments->as_json, "Print its lines as they are");
  CLI::App& diff = add("diff", "Find the first difference between two logs", diff_logs);
  diff.add_option("OTHER", arguments->other, "Another")->required();
  CLI::App& replay =
      add("replay", "Run a log's proposals again, and find the first difference", replay_log);
  replay.add_option("--log", arguments->other, "Keep the new log")->type_name("FILE");
  add_out(replay, arguments->out);
  for (CLI::App* command : {&diff, &replay}) {
    command->add_flag("--ignore-timing", arguments->ignores_timing,
                      "Compare each port's words, and not their cycles");
  }
}

void add_regress_commands(CLI::App& app, ExitCode& code) {
  auto arguments = std::make_shared<RegressArguments>();
  CLI::App& regress = *app.add_subcommand("regress", "Run many scenarios and seeds");
  regress.add_option("PATH", arguments->paths, "Scenarios, or folders of them")->required();
  regress.add_option("--seeds", arguments->seeds, "Seeds for each, from its own on (default: 1)")
      ->type_name("N");
  regress.add_option("--filter", arguments->filter, "Only scenarios whose path holds this")
      ->type_name("TEXT");
  regress.callback([&code, arguments] { code = run_regression(*arguments); });

  CLI::App& search = *app.add_subcommand("fuzz", "Run the scenario that each seed generates");
  search.add_option("--seeds", arguments->seeds, "The first and the last")
      ->type_name("A..B")
      ->required();
  search.add_option("--replicas", arguments->replicas, "Only clusters of this size")
      ->type_name("N");
  search.add_option("--profile", arguments->profile, "Only this stack")->type_name("P");
  search.add_flag("--save-all", arguments->save_all,
                  "Write every scenario to --out, and not only those that fail");
  search.callback([&code, arguments] { code = fuzz(*arguments); });

  for (CLI::App* command : {&regress, &search}) {
    command->add_option("--jobs", arguments->jobs, "Runs at once (default: one per processor)")
        ->type_name("N");
    command->add_option("--shard", arguments->shard, "Run only this part; I counts from 1")
        ->type_name("I/N");
    command
        ->add_option("--time-limit", arguments->time_limit, "Wall time for each run (default: 600)")
        ->type_name("SECONDS");
    command->add_flag("--fail-fast", arguments->fail_fast, "Stop at the first failure");
    command->add_option("--out", arguments->out, "Where bundles go (default: waves)")
        ->type_name("DIR");
  }

  CLI::App& merge = *app.add_subcommand("merge", "Join the results of a regression's shards");
  merge.add_option("FILE", arguments->paths, "What each shard's --json wrote")->required();
  merge.callback([&code, arguments] { code = merge_regressions(*arguments); });

  for (CLI::App* command : {&regress, &search, &merge}) {
    command->add_option("--json", arguments->json, "Write every run's result")->type_name("FILE");
    command->add_option("--junit", arguments->junit, "Write JUnit XML")->type_name("FILE");
    CLI::Option* html =
        command->add_option("--html", arguments->html, "Write one self-contained page")
            ->type_name("FILE");
    command->add_option("--curves", arguments->curves, "Draw a consensus sweep's CSV on that page")
        ->type_name("FILE")
        ->needs(html);
  }
}

void add_shrink(CLI::App& app, ExitCode& code) {
  auto files = std::make_shared<std::pair<std::string, std::string>>();
  CLI::App& shrink =
      *app.add_subcommand("shrink", "Write a smaller scenario that fails the same check");
  shrink.add_option("FILE", files->first, "A scenario that fails")->required();
  shrink
      .add_option("--out", files->second, "Where it goes (default: beside FILE, as .shrunk.toml)")
      ->type_name("FILE");
  shrink.callback([&code, files] { code = shrink_scenario(files->first, files->second); });
}

void add_profile(CLI::App& command, std::string& profile) {
  command
      .add_option("--profile", profile, "A bundled profile or a .toml file (default: vitis-roce)")
      ->type_name("P");
}

void add_rdma(CLI::App& app, ExitCode& code) {
  auto arguments = std::make_shared<RdmaArguments>();
  CLI::App& command = *app.add_subcommand("rdma", "Say whether scripts of requests are safe");
  command.add_option("FILE", arguments->file, "A CSV with cycle, from, to, op, source and len")
      ->required();
  add_profile(command, arguments->profile);
  command.add_option("--json", arguments->json, "Write each script's result")->type_name("FILE");
  command.callback([&code, arguments] { code = run_scripts(*arguments); });
}

void add_sweep_options(CLI::App& command, SweepArguments& arguments) {
  add_profile(command, arguments.profile);
  command.add_option("--csv", arguments.csv, "Write the curve")->type_name("FILE");
  command.add_option("--plot", arguments.plot, "Draw it, as .svg or .png")->type_name("FILE");
  CLI::Option* against =
      command.add_option("--against", arguments.against, "Compare with a CSV")->type_name("FILE");
  command
      .add_option("--tolerance", arguments.tolerance, "How far a figure may be off (default: 10)")
      ->type_name("PCT")
      ->needs(against);
  command.add_flag("--only-worse", arguments.only_worse, "Let any better figure pass")
      ->needs(against);
}

void add_rdma_sweep(CLI::App& sweep, ExitCode& code) {
  auto arguments = std::make_shared<RdmaSweepArguments>();
  CLI::App& command = *sweep.add_subcommand("rdma", "The RoCE model, over doubling sizes");
  command.add_option("--op", arguments->op, "Default: write")->type_name("write|read");
  command.add_option("--min-size", arguments->min_size, "Such as 64 (the default) or 4KiB")
      ->type_name("S");
  command.add_option("--max-size", arguments->max_size, "Default: 64MiB, or the profile's limit")
      ->type_name("S");
  command.add_option("--count", arguments->count, "Transfers per size")->type_name("N");
  command.add_option("--mtu", arguments->mtu, "Replace the profile's MTU")->type_name("N");
  command.add_option("--inline", arguments->inline_limit, "Send writes up to this size inline")
      ->type_name("N");
  command.add_flag("--split", arguments->split, "Cut a transfer over the limit into requests");
  add_sweep_options(command, *arguments);
  command.callback([&code, arguments] { code = sweep_rdma(*arguments); });
}

void add_consensus_sweep(CLI::App& sweep, ExitCode& code) {
  auto arguments = std::make_shared<ConsensusSweepArguments>();
  CLI::App& command = *sweep.add_subcommand("consensus", "The core, over load and cluster size");
  command.add_option("--replicas", arguments->replicas, "Only this size")->type_name("N");
  command.add_option("--max-in-flight", arguments->max_in_flight, "Default: 4096")->type_name("N");
  add_sweep_options(command, *arguments);
  command.callback([&code, arguments] { code = sweep_consensus(*arguments); });

  CLI::App& failover =
      *sweep.add_subcommand("failover", "The core, over time, as its leader crashes");
  failover.add_option("--replicas", arguments->replicas, "Default: 3")->type_name("N");
  add_sweep_options(failover, *arguments);
  failover.callback([&code, arguments] { code = sweep_failover(*arguments); });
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

  ExitCode code = kBadInput;  // until a command runs
  add_init(app, code);
  add_run(app, code);
  add_log_commands(app, code);
  add_regress_commands(app, code);
  add_shrink(app, code);
  add_rdma(app, code);
  CLI::App& sweep = *app.add_subcommand("sweep", "Measure throughput and latency curves");
  sweep.require_subcommand(0, 1);
  add_rdma_sweep(sweep, code);
  add_consensus_sweep(sweep, code);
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
  if (code == kBadInput) fmt::print(stderr, "{}", app.help());
  if ((std::fflush(stdout) != 0 || std::ferror(stdout) != 0) && reader_has_left == 0) {
    throw EnvironmentError("cannot write to standard output");
  }
  return code;
}

}  // namespace

ExitCode run_command_line(int argc, char** argv) {
  std::signal(SIGXFSZ, SIG_IGN);  // a limit on file size is then an error like a full disk
  // The FST writers map files that a disk which fills up leaves short.
  std::signal(SIGBUS, [](int /*caught*/) {
    constexpr std::string_view kCause = "error: cannot write a temporary file; is the disk full?\n";
    std::ignore = write(STDERR_FILENO, kCause.data(), kCause.size());
    _exit(kEnvironmentFailed);
  });
  protect_inputs();
  try {
    return dispatch(argc, argv);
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
