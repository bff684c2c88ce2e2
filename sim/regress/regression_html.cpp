#include <algorithm>

#include "models/base/format.hpp"
#include "models/io/markup.hpp"
#include "sim/regress/regression.hpp"

namespace ubft {
namespace {

/// A figure over the seeds that passed: its range, and a small curve from 0 up.
template <typename Figure>
std::string curve_cells(const Regression::Group& scenario, Figure figure) {
  constexpr double kWidth = 120;
  constexpr double kHeight = 24;
  std::vector<double> values;
  for (const RunRecord* run : scenario.runs) {
    if (run->result == "pass" && run->latency_p50_us) values.push_back(figure(*run));
  }
  if (values.empty()) return "<td><td>";
  if (values.size() == 1) values.push_back(values[0]);
  const auto [low, high] = std::ranges::minmax(values);
  std::string points;
  for (std::size_t i = 0; i < values.size(); ++i) {
    points += fmt::format("{:.1f},{:.1f} ",
                          kWidth * static_cast<double>(i) / static_cast<double>(values.size() - 1),
                          kHeight - (kHeight - 2) * (high > 0 ? values[i] / high : 0));
  }
  const std::string range = fmt::format("{:.3g}", low) == fmt::format("{:.3g}", high)
                                ? fmt::format("{:.3g}", low)
                                : fmt::format("{:.3g} to {:.3g}", low, high);
  return fmt::format(
      R"(<td>{0}<td><svg width="{1}" height="{2}" viewBox="0 0 {1} {2}"><polyline points="0,{2} {3}{1},{2}" fill="#d5e7f2"/><polyline points="{3}" fill="none" stroke="#0072b2"/></svg>)",
      range, kWidth, kHeight, points);
}

std::string failures_of(const Regression& regression, const std::filesystem::path& folder) {
  std::string html;
  for (const Regression::Group& group : regression.by_check()) {
    const auto& [check, failed] = group;
    html += fmt::format("<h3>{} <small>({})</small></h3>\n", xml_text(check),
                        regression.failures_in(group));
    for (const RunRecord* run : failed) {
      std::string text = fmt::format("{}\nreproduce: {}", run->message, run->reproduce);
      const Regression::Bundle* bundle = regression.bundle_of(*run);
      if (bundle != nullptr)
        text += fmt::format("\nbundle:    {}\n\n{}", bundle->folder, bundle->explanation);
      const std::string link =
          run->page.empty()
              ? ""
              : fmt::format(" <a href='{}'>its page</a>", url_of(proximate(run->page, folder)));
      html += fmt::format("<details{}><summary>{}, seed {}{}</summary><pre>{}</pre></details>\n",
                          run == failed.front() ? " open" : "", xml_text(run->scenario), run->seed,
                          link, xml_text(text));
    }
  }
  return html.empty() ? html : "<h2>Failures, by check</h2>\n" + html;
}

std::string scenarios_of(const Regression& regression) {
  if (regression.search)
    return fmt::format("<h2>The search</h2>\n<pre>{}</pre>\n",
                       xml_text(regression.search->to_text()));
  std::string html = R"(<h2>Scenarios</h2>
<p>Figures are in simulated time. Each small curve follows the seeds that passed.
<table><tr><th>scenario<th>passed<th>failed<th>skipped<th colspan=2>million decisions/s<th colspan=2>median latency (&micro;s)
)";
  for (const Regression::Group& it : regression.by_scenario()) {
    html += fmt::format(
        "<tr{}><td>{}<td>{}<td>{}<td>{}{}{}\n", it.count("fail") > 0 ? " class=fail" : "",
        xml_text(it.name), it.count("pass"), it.count("fail"), it.count("skip"),
        curve_cells(it, [](const RunRecord& run) { return run.decisions_per_s / 1e6; }),
        curve_cells(it, [](const RunRecord& run) { return *run.latency_p50_us; }));
  }
  return html + "</table>\n";
}

std::string counts_of(std::string_view title, const std::map<std::string, std::uint64_t>& counts) {
  std::string rows;
  for (const auto& [name, count] : counts)
    rows += fmt::format("<tr><td>{}<td>{}\n", xml_text(name), count);
  return rows.empty()
             ? rows
             : fmt::format("<h2>{}</h2>\n<table><tr><th><th>runs\n{}</table>\n", title, rows);
}

std::string runs_of(const Regression& regression) {
  std::string html = regression.runs.empty() ? "" : "<h2>Runs</h2>\n";
  for (const auto& [scenario, runs] : regression.by_scenario()) {
    html += fmt::format(
        "<details><summary>{}</"
        "summary>\n<table><tr><th>seed<th>result<th>cycles<th>decisions<th>wall time (s)<th>\n",
        xml_text(scenario));
    for (const RunRecord* run : runs) {
      html += fmt::format("<tr><td>{0}<td class={1}>{1}<td>{2}<td>{3}<td>{4:.2f}<td>{5}\n",
                          run->seed, run->result, run->cycles, run->decisions, run->wall_s,
                          xml_text(run->result == "fail" ? run->check : run->message));
    }
    html += "</table></details>\n";
  }
  return html;
}

}  // namespace

std::string Regression::to_html(std::string_view curves,
                                const std::filesystem::path& folder) const {
  return fmt::format(
      "{0}<h1>Regression: <span class={1}>{1}</span></h1>\n<p>{2}. <small>RTL {3}, ubft-sim "
      "{4}</small>\n{5}{6}{7}{8}{9}</html>\n",
      html_head("ubft-sim regression"), result(), tally(), xml_text(rtl_hash), UBFT_VERSION,
      failures_of(*this, folder),
      counts_of("Warnings", warnings()) + scenarios_of(*this) +
          counts_of("What the seeds reached", reached()),
      curves.empty() ? "" : "<h2>Curves over load</h2>\n", curves, runs_of(*this));
}

}  // namespace ubft
