#pragma once

#include <set>
#include <string_view>
#include <vector>

#include "models/base/context.hpp"

namespace ubft {

using Names = std::set<std::string_view>;

/// The checks that fired, each once.
inline Names fired(const std::vector<Failure>& failures) {
  Names names;
  for (const Failure& failure : failures) names.insert(failure.check);
  return names;
}

inline Names fired(const Context& context) { return fired(context.failures()); }

/// Every check whose name starts with one of the prefixes.
inline Names checks_in(std::initializer_list<std::string_view> prefixes) {
  Names names;
  for (const CheckInfo& check : kChecks) {
    for (const std::string_view prefix : prefixes) {
      if (check.name.starts_with(prefix)) names.insert(check.name);
    }
  }
  return names;
}

}  // namespace ubft
