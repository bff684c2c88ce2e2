#include "models/base/format.hpp"
#include "sim/cli/commands.hpp"
#include "sim/regress/regression.hpp"

namespace ubft::cli {
namespace {

ExitCode list_checks() {
  std::vector<CheckInfo> checks(all_checks().begin(), all_checks().end());
  checks.insert(checks.end(), {kWorkerSurvives, kWorkerTimeLimit});
  for (const CheckInfo& check : checks) fmt::print("{:<28} {}\n", check.name, check.meaning);
  return kPassed;
}

}  // namespace

Command checks_command() { return {"checks", "List every check", {}, list_checks}; }

}  // namespace ubft::cli
