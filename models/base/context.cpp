#include "models/base/context.hpp"

#include <algorithm>

#include "models/base/error.hpp"

namespace ubft {
namespace {

// One fault tends to bring many more, which say nothing new.
constexpr std::size_t kFailuresKept = 20;

}  // namespace

std::string describe(const Failure& failure) {
  std::string place = fmt::format("cycle {}", failure.cycle);
  if (failure.replica) place += fmt::format(", replica {}", *failure.replica);
  if (!failure.port.empty()) place += ", " + failure.port;
  return fmt::format("{} at {}: {}", failure.check, place, failure.message);
}

std::size_t find_check(std::string_view name) {
  std::vector<std::string_view> names(kChecks.size());
  std::ranges::transform(kChecks, names.begin(), &CheckInfo::name);
  return choose("check", name, names);
}

Random Scope::random(std::string_view purpose) const {
  return {context_->seed(), fmt::format("{}/{}/{}", replica_.value_or(-1), port_, purpose)};
}

void Scope::report(Check check, Cycle cycle, fmt::string_view format, fmt::format_args args) const {
  ++context_->broken_[check.index()];
  std::vector<Failure>& failures = context_->failures_;
  if (context_->waived_[check.index()]) return;
  if (failures.size() == kFailuresKept) {
    if (cycle >= failures.back().cycle) return;
    failures.pop_back();
  }
  failures.insert(std::ranges::upper_bound(failures, cycle, {}, &Failure::cycle),
                  {check.name(), cycle, replica_, port_, fmt::vformat(format, args)});
}

}  // namespace ubft
