#include <memory>

#include "models/base/format.hpp"
#include "models/base/interrupt.hpp"
#include "models/io/escape.hpp"
#include "models/io/files.hpp"
#include "sim/cli/commands.hpp"
#include "sim/cli/options.hpp"
#include "sim/debug/bundle.hpp"
#include "sim/fuzz/shrinker.hpp"

namespace ubft::cli {
namespace {

struct ShrinkArguments {
  std::string file;
  std::string out;
  bool no_skip = false;
};

ExitCode shrink_scenario(const ShrinkArguments& arguments) {
  const auto& [file, out, no_skip] = arguments;
  Scenario scenario = Scenario::read(file);
  scenario.cluster.skip_idle = !no_skip;
  const std::filesystem::path target =
      out.empty() ? std::filesystem::path(file).replace_extension(".shrunk.toml")
                  : std::filesystem::path(out);
  require_different_files({file, target});
  OutputFile output(target);
  catch_interrupts();

  const std::optional<Shrunk> shrunk = shrink(scenario);
  if (!shrunk) throw InputError(file + ": it passes, so there is no failure to shrink");
  output.write(fmt::format("# Shrunk while it failed {}.\n{}", shrunk->failure.check,
                           shrunk->scenario.to_brief_toml()));
  output.commit();
  fmt::print("{}\n\nFrom {} to {}, in {} runs.\n  reproduce: {}\n",
             printable(describe(shrunk->failure)), size_in_words(scenario),
             size_in_words(shrunk->scenario), shrunk->runs, run_command(target, linked_design()));
  return kPassed;
}

}  // namespace

Command shrink_command() {
  const auto it = std::make_shared<ShrinkArguments>();
  return {"shrink",
          "Write a smaller scenario that fails the same check",
          {
              required({"FILE", &it->file, "", "A scenario that fails"}),
              {"--out", &it->out, "FILE", "Where it goes (default: beside FILE, as .shrunk.toml)"},
              no_skip_option(it->no_skip),
          },
          [it] { return shrink_scenario(*it); }};
}

}  // namespace ubft::cli
