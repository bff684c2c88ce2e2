#include "sim/init/names.hpp"

#include "sim/build/strings.hpp"

namespace ubft {

std::vector<std::string> parts_of(std::string_view name) {
  std::string spaced;
  char before = ' ';
  for (const char letter : name) {
    const bool is_letter = std::isalpha(static_cast<unsigned char>(letter)) != 0;
    if (std::isupper(static_cast<unsigned char>(letter)) &&
        std::islower(static_cast<unsigned char>(before))) {
      spaced += ' ';
    }
    spaced += before = is_letter ? letter : ' ';
  }
  std::vector<std::string> parts;
  for (const std::string_view part : split_at(' ', spaced)) {
    if (!part.empty()) parts.push_back(lower_case(part));
  }
  return parts;
}

bool has_part(std::string_view name, const std::vector<std::string_view>& parts) {
  return std::ranges::any_of(
      parts_of(name), [&](const std::string& part) { return std::ranges::count(parts, part) > 0; });
}

bool names_own_number(std::string_view name) {
  const std::string whole = joined(parts_of(name), "");
  for (const std::string mine : {"", "my", "own", "local", "self"}) {
    for (const std::string what : {"", "board", "node", "replica"}) {
      for (const char* number : {"", "id", "idx", "index", "num", "number", "rank"}) {
        if (whole == mine + what + number && !(mine + what).empty() && whole != mine) return true;
      }
    }
  }
  return whole == "id" || whole == "rank";
}

bool names_cluster_size(std::string_view name) {
  std::vector<std::string> parts = parts_of(name);
  std::erase_if(parts, [](const std::string& part) { return is_one_of(part, {"c", "p", "of"}); });
  const std::string whole = joined(parts, "");
  for (const std::string what : {"board", "node", "replica"}) {
    for (const char* number : {"", "n", "num", "number", "total"}) {
      if (whole == number + what + 's' || whole == what + "count") return true;
    }
  }
  return whole == "clustersize";
}

bool names_clock(std::string_view name) {
  const std::string whole = joined(parts_of(name), "");
  return (whole.ends_with("clk") || whole.ends_with("clock") ||
          has_part(name, {"clk", "aclk", "clock"})) &&
         !names_clock_enable(name) && !names_reset(name) && !has_part(name, {"locked", "sel"});
}

bool names_clock_enable(std::string_view name) {
  return has_part(name, {"ce", "clken", "aclken"}) ||
         (has_part(name, {"clk", "aclk", "clock"}) && has_part(name, {"en", "enable"}));
}

bool names_reset(std::string_view name) {
  return has_part(name, {"rst", "arst", "srst", "reset", "areset"}) || names_active_low(name);
}

bool names_active_low(std::string_view reset) {
  return has_part(reset, {"rstn", "arstn", "srstn", "nrst", "resetn", "aresetn", "nreset"}) ||
         (has_part(reset, {"rst", "arst", "srst", "reset", "areset"}) &&
          has_part(reset, {"n", "ni", "b", "l"}));
}

bool names_test_bench(std::string_view module) {
  return has_part(module, {"tb", "testbench", "bench"});
}

}  // namespace ubft
