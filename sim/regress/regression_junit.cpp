#include "models/base/format.hpp"
#include "models/base/text.hpp"
#include "sim/regress/regression.hpp"

namespace ubft {

std::string Regression::to_junit() const {
  std::string cases;
  double wall_s = 0;
  for (const RunRecord& run : runs) {
    std::string inside;
    if (run.result == "skip")
      inside = fmt::format(R"(<skipped message="{}"/>)", xml_text(run.message));
    if (run.result == "fail") {
      const Bundle* bundle = bundle_of(run);
      const std::string more =
          bundle != nullptr ? fmt::format("bundle: {}\n{}", bundle->folder, bundle->explanation)
                            : "";
      inside = fmt::format(
          R"(<failure type="{}" message="{}">{}</failure>)", xml_text(run.check),
          xml_text(run.message),
          xml_text(fmt::format("{}\nreproduce: {}\n{}", run.message, run.reproduce, more)));
    }
    std::string warnings;
    for (const std::string& warning : run.warnings) warnings += "warning: " + warning + '\n';
    if (!warnings.empty()) inside += fmt::format("<system-out>{}</system-out>", xml_text(warnings));
    cases += fmt::format(
        "<testcase classname=\"{0}\" name=\"{0} seed {1}\" time=\"{2:.3f}\">{3}</testcase>\n",
        xml_text(run.scenario), run.seed, run.wall_s, inside);
    wall_s += run.wall_s;
  }
  // Or a reader would take what did run for a pass.
  const std::size_t errors = result() == "incomplete" ? 1 : 0;
  if (errors > 0)
    cases += fmt::format(
        "<testcase classname=\"regress\" name=\"is complete\"><error message=\"{}\"/></testcase>\n",
        tally());
  const std::string totals =
      fmt::format(R"(tests="{}" failures="{}" errors="{}" skipped="{}" time="{:.3f}")",
                  runs.size() + errors, count("fail"), errors, count("skip"), wall_s);
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites {0}>
<testsuite name="regress" {0}>
{1}</testsuite>
</testsuites>
)",
                     totals, cases);
}

}  // namespace ubft
