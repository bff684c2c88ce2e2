#include <algorithm>
#include <set>

#include "models/io/escape.hpp"
#include "sim/rdma/script.hpp"
#include "sim/scenario/failures_json.hpp"
#include "sim/scenario/result.hpp"

namespace ubft {
namespace {

constexpr int kFormat = 1;

bool has_passed(const ScriptResult& result) { return result.failures.empty(); }

}  // namespace

std::string to_summary(const std::vector<ScriptResult>& results, const Profile& profile,
                       bool in_colour) {
  std::string text;
  std::string advice;
  std::set<std::string_view> checks;
  for (const ScriptResult& result : results) {
    if (has_passed(result)) continue;
    const Failure& first = result.failures.front();
    text += fmt::format("script {}: {}, {}\n", printable(result.name), first.check, first.message);
    if (checks.insert(first.check).second && !first.advice.empty())
      advice += fmt::format("\nTo avoid {}: {}", first.check, first.advice);
  }
  const auto passed = std::ranges::count_if(results, has_passed);
  return fmt::format("{}{}{}{} of {} {} on {}\n{}", text, advice, text.empty() ? "" : "\n", passed,
                     results.size(), results.size() == 1 ? "script passes" : "scripts pass",
                     printable(profile.name), verdict_line(text.empty(), in_colour));
}

std::string to_json(const std::vector<ScriptResult>& results, const Profile& profile) {
  const auto verdict = [](bool passed) { return passed ? "pass" : "fail"; };
  Json scripts = Json::array();
  for (const ScriptResult& result : results) {
    scripts.push_back({{"script", result.name},
                       {"result", verdict(has_passed(result))},
                       {"cycles", result.cycles},
                       {"failures", json_of(result.failures)}});
  }
  return to_line({{"format", kFormat},
                  {"result", verdict(std::ranges::all_of(results, has_passed))},
                  {"profile", profile.name},
                  {"scripts", scripts},
                  {"version", UBFT_VERSION}},
                 2);
}

}  // namespace ubft
