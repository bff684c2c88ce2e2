#include <fmt/color.h>

#include <algorithm>
#include <cctype>

#include "models/io/escape.hpp"
#include "sim/regress/regression.hpp"

namespace ubft {

std::string Regression::to_summary(bool in_colour) const {
  constexpr std::string_view kRow = "{:>7} {:>7} {:>7}  {}\n";
  constexpr std::size_t kShownOfAGroup = 3;
  std::string text = fmt::format(kRow, "passed", "failed", "skipped", "scenario");
  for (const Group& it : by_scenario())
    text +=
        fmt::format(kRow, it.count("pass"), it.count("fail"), it.count("skip"), printable(it.name));
  if (search) text = search->to_text();

  if (!reached().empty()) text += fmt::format("\n{:>7}  reached\n", "runs");
  for (const auto& [name, count] : reached())
    text += fmt::format("{:>7}  {}\n", count, printable(name));

  if (!warnings().empty()) text += fmt::format("\n{:>7}  warning\n", "runs");
  for (const auto& [warning, count] : warnings())
    text += fmt::format("{:>7}  {}\n", count, printable(warning));

  for (const Group& group : by_check()) {
    const auto& [check, failed] = group;
    const std::uint64_t all = failures_in(group);
    text += fmt::format("\n{}: {} run{}\n", printable(check), all, all == 1 ? "" : "s");
    for (std::size_t i = 0; i < std::min(failed.size(), kShownOfAGroup); ++i) {
      text += fmt::format("  {}\n    reproduce: {}\n", printable(failed[i]->message),
                          printable(failed[i]->reproduce));
      if (const Bundle* bundle = bundle_of(*failed[i]))
        text += fmt::format("    bundle:    {}\n", printable(bundle->folder));
    }
    if (all > kShownOfAGroup) {
      text +=
          fmt::format("  and {} more, {}\n", all - kShownOfAGroup,
                      all == failed.size() ? "which the reports list" : "each saved as a scenario");
    }
  }

  std::string verdict(result());
  for (char& letter : verdict) letter = static_cast<char>(std::toupper(letter));
  const auto colour = result() == "pass" ? fmt::terminal_color::green : fmt::terminal_color::red;
  return fmt::format("{}\n{}\n{}\n", text, tally(),
                     fmt::format(in_colour ? fg(colour) : fmt::text_style(), "{}", verdict));
}

}  // namespace ubft
