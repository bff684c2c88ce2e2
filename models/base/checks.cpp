#include "models/base/checks.hpp"

#include <algorithm>
#include <vector>

#include "models/base/error.hpp"
#include "models/base/format.hpp"

namespace ubft {
namespace {

std::vector<CheckInfo>& known_checks() {
  static std::vector<CheckInfo> checks(kChecks.begin(), kChecks.end());
  return checks;
}

std::size_t declare(const CheckInfo& check) {
  const std::string_view name = check.name;
  if (!name.starts_with(OwnCheck::kPrefix) || name == OwnCheck::kPrefix ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_.") != std::string_view::npos) {
    throw InputError(
        fmt::format("a check of your own cannot be named {}: write \"{}\" and then small letters, "
                    "digits, _ or .",
                    quote(name), OwnCheck::kPrefix));
  }
  std::vector<CheckInfo>& checks = known_checks();
  const auto index =
      static_cast<std::size_t>(std::ranges::find(checks, name, &CheckInfo::name) - checks.begin());
  if (index == kMostChecks)
    throw InputError(fmt::format("there can be at most {} checks of your own", OwnCheck::kMost));
  if (index == checks.size()) checks.push_back(check);
  if (checks[index].meaning != check.meaning)
    throw InputError(fmt::format("two different checks are named {}", quote(name)));
  return index;
}

}  // namespace

std::span<const CheckInfo> all_checks() { return known_checks(); }

OwnCheck::OwnCheck(const char* name, const char* meaning) : Check(declare({name, meaning})) {}

}  // namespace ubft
