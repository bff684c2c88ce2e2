#include <memory>

#include "models/base/interrupt.hpp"
#include "models/io/files.hpp"
#include "models/io/progress_line.hpp"
#include "sim/cli/commands.hpp"
#include "sim/cli/options.hpp"
#include "sim/rdma/script.hpp"

namespace ubft::cli {
namespace {

struct RdmaArguments {
  std::string file;
  std::string profile = "vitis-roce";
  std::string json;
};

ExitCode run_scripts(const RdmaArguments& arguments) {
  const Profile profile = Profile::load(arguments.profile);
  const std::vector<Script> scripts =
      parse_scripts(read_file(arguments.file, Script::kLargestFile), arguments.file);
  catch_interrupts();  // so that an interrupt removes the draft file
  std::optional<OutputFile> json;
  if (!arguments.json.empty()) json.emplace(arguments.json);

  std::vector<ScriptResult> results;
  ExitCode code = kPassed;
  std::optional<ProgressTask> task;  // a lone script counts its own requests
  if (scripts.size() > 1) {
    task.emplace([&](Cycle /*simulated*/) {
      return ProgressTask::Left::of(scripts.size() - results.size(), scripts.size(), "script");
    });
  }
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

}  // namespace

Command rdma_command() {
  const auto it = std::make_shared<RdmaArguments>();
  return {"rdma",
          "Say whether scripts of requests are safe",
          {
              required({"FILE", &it->file, "", "A CSV with cycle, from, to, op, source and len"}),
              profile_option(it->profile),
              {"--json", &it->json, "FILE", "Write each script's result"},
          },
          [it] { return run_scripts(*it); }};
}

}  // namespace ubft::cli
