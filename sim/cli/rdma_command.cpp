#include "models/base/files.hpp"
#include "models/base/interrupt.hpp"
#include "sim/cli/commands.hpp"
#include "sim/rdma/script.hpp"

namespace ubft::cli {

ExitCode run_scripts(const RdmaArguments& arguments) {
  const Profile profile = Profile::load(arguments.profile);
  const std::vector<Script> scripts =
      parse_scripts(read_file(arguments.file, Script::kLargestFile), arguments.file);
  catch_interrupts();  // to remove the draft
  std::optional<OutputFile> json;
  if (!arguments.json.empty()) json.emplace(arguments.json);

  std::vector<ScriptResult> results;
  ExitCode code = kPassed;
  for (const Script& script : scripts) {
    if (!results.emplace_back(run_script(script, profile)).failures.empty()) code = kCheckFailed;
  }
  if (json) {
    json->write(to_json(results, profile));
    json->commit();
  }
  say(to_summary(results, profile, stdout_has_colour()));
  return code;
}

}  // namespace ubft::cli
