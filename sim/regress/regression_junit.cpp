#include <pugixml.hpp>
#include <sstream>

#include "models/base/format.hpp"
#include "models/io/markup.hpp"
#include "sim/regress/regression.hpp"

namespace ubft {
namespace {

using Attributes = std::initializer_list<std::pair<const char*, std::string>>;

pugi::xml_node add_element(pugi::xml_node parent, const char* name, Attributes attributes,
                           const std::string& text = "") {
  pugi::xml_node element = parent.append_child(name);
  for (const auto& [key, value] : attributes)
    element.append_attribute(key).set_value(fit_for_xml(value).c_str());
  if (!text.empty()) element.text().set(fit_for_xml(text).c_str());
  return element;
}

void add_test_case(pugi::xml_node suite, const RunRecord& run, const Regression::Bundle* bundle) {
  const pugi::xml_node test =
      add_element(suite, "testcase",
                  {{"classname", run.scenario},
                   {"name", fmt::format("{} seed {}", run.scenario, run.seed)},
                   {"time", fmt::format("{:.3f}", run.wall_s)}});
  if (run.result == "skip") add_element(test, "skipped", {{"message", run.message}});
  if (run.result == "fail") {
    // GitLab shows only the body, so repeat the cause there.
    std::string body = fmt::format("{}\nreproduce: {}\n", run.message, run.reproduce);
    if (bundle != nullptr)
      body += fmt::format("bundle: {}\n{}", bundle->folder, bundle->explanation);
    add_element(test, "failure", {{"type", run.check}, {"message", run.message}}, body);
  }
  std::string warnings;
  for (const std::string& warning : run.warnings) warnings += "warning: " + warning + '\n';
  if (!warnings.empty()) add_element(test, "system-out", {}, warnings);
}

}  // namespace

std::string Regression::to_junit() const {
  // Report an incomplete regression as an error, or a JUnit reader would take it for a pass.
  const std::size_t errors = result() == "incomplete" ? 1 : 0;
  // A guided search lists only failures, so one more case stands for all its other runs.
  const std::size_t unlisted = search ? 1 : 0;
  double wall_s = 0;
  for (const RunRecord& run : runs) wall_s += run.wall_s;
  const Attributes totals{{"tests", std::to_string(runs.size() + errors + unlisted)},
                          {"failures", std::to_string(search ? runs.size() : count("fail"))},
                          {"errors", std::to_string(errors)},
                          {"skipped", std::to_string(search ? 0 : count("skip"))},
                          {"time", fmt::format("{:.3f}", wall_s)}};

  pugi::xml_document document;
  pugi::xml_node declaration = document.append_child(pugi::node_declaration);
  declaration.append_attribute("version") = "1.0";
  declaration.append_attribute("encoding") = "UTF-8";
  pugi::xml_node suite =
      add_element(add_element(document, "testsuites", totals), "testsuite", totals);
  suite.prepend_attribute("name") = "regress";
  for (const RunRecord& run : runs) add_test_case(suite, run, bundle_of(run));
  if (search) {
    add_element(add_element(suite, "testcase", {{"classname", "fuzz"}, {"name", "the search"}}),
                "system-out", {}, search->to_text() + tally());
  }
  if (errors > 0) {
    add_element(add_element(suite, "testcase", {{"classname", "regress"}, {"name", "is complete"}}),
                "error", {{"message", tally()}});
  }
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

}  // namespace ubft
