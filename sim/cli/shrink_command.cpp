#include <memory>

#include "models/base/format.hpp"
#include "models/base/interrupt.hpp"
#include "models/io/escape.hpp"
#include "models/io/files.hpp"
#include "sim/cli/commands.hpp"
#include "sim/debug/bundle.hpp"
#include "sim/fuzz/shrinker.hpp"

namespace ubft::cli {
namespace {

ExitCode shrink_scenario(const std::string& file, const std::string& out) {
  const Scenario scenario = Scenario::read(file);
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
  const auto files = std::make_shared<std::pair<std::string, std::string>>();
  return {"shrink",
          "Write a smaller scenario that fails the same check",
          {
              required({"FILE", &files->first, "", "A scenario that fails"}),
              {"--out", &files->second, "FILE",
               "Where it goes (default: beside FILE, as .shrunk.toml)"},
          },
          [files] { return shrink_scenario(files->first, files->second); }};
}

}  // namespace ubft::cli
