#include "sim/bus/pin_names.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "models/base/text.hpp"

namespace ubft {
namespace {

bool is_reset_word(std::string_view part) {
  const auto ends_it = [&](const char* word) { return part.ends_with(word); };
  return (ends_it("rst") || ends_it("reset")) &&
         std::ranges::none_of(std::array{"first", "burst", "worst", "preset"}, ends_it);
}

}  // namespace

std::vector<std::string> parts_of(std::string_view name) {
  std::vector<std::string> parts;
  unsigned char before = ' ';
  for (const char next : name) {
    const auto letter = static_cast<unsigned char>(next);
    if (std::isalpha(letter)) {
      if (!std::isalpha(before) || (std::isupper(letter) && std::islower(before)))
        parts.emplace_back();
      parts.back() += lower_case({&next, 1});
    }
    before = letter;
  }
  return parts;
}

bool has_part(std::string_view name, const std::vector<std::string_view>& parts) {
  return std::ranges::any_of(
      parts_of(name), [&](const std::string& part) { return std::ranges::count(parts, part) > 0; });
}

bool names_clock(std::string_view name) {
  std::string whole;
  for (const std::string& part : parts_of(name)) whole += part;
  return (whole.ends_with("clk") || whole.ends_with("clock") ||
          has_part(name, {"clk", "aclk", "clock"})) &&
         !names_clock_enable(name) && !names_reset(name) && !has_part(name, {"locked", "sel"});
}

bool names_clock_enable(std::string_view name) {
  return has_part(name, {"ce", "clken", "aclken"}) ||
         (has_part(name, {"clk", "aclk", "clock"}) && has_part(name, {"en", "enable"}));
}

bool names_reset(std::string_view name) {
  return std::ranges::any_of(parts_of(name), is_reset_word) || names_active_low(name);
}

bool names_active_low(std::string_view reset) {
  std::string_view before;
  bool follows_reset = false;
  const std::vector<std::string> parts = parts_of(reset);
  for (const std::string_view part : parts) {
    const std::string_view stem = part.substr(0, part.size() - 1);
    if (part.ends_with('n') && (is_reset_word(stem) || stem == "preset")) return true;
    if (is_reset_word(part) && (before == "n" || part == "nrst" || part == "nreset")) return true;
    // In front, a `b` would be the name of a port.
    if (follows_reset && (part == "n" || part == "ni" || part == "b" || part == "l")) return true;
    follows_reset |= is_reset_word(part);
    before = part;
  }
  return false;
}

}  // namespace ubft
