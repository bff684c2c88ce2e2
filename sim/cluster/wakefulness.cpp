#include "sim/cluster/wakefulness.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace ubft {
namespace {

// A study compares every variable in every cycle, so there are few of them, and they are short.
constexpr Cycle kStudyFrom = 1000;
constexpr Cycle kStudyUntil = 2000;
constexpr unsigned kMostStudies = 8;
constexpr std::size_t kMostNames = 12;

}  // namespace

void Wakefulness::study(Cycle quiet_for) {
  if (quiet_for < kStudyFrom || quiet_for > kStudyUntil || studies_ == kMostStudies) return;
  if (quiet_for == kStudyFrom) {
    snapshot_.clear();
    for (const auto& [name, bytes] : variables_)
      snapshot_.insert(snapshot_.end(), bytes.begin(), bytes.end());
    return;
  }

  std::vector<std::size_t> differing;
  const std::uint8_t* then = snapshot_.data();
  for (std::size_t index = 0; index < variables_.size(); ++index) {
    const Bytes now = variables_[index].bytes;
    if (!std::equal(now.begin(), now.end(), then)) differing.push_back(index);
    then += now.size();
  }
  // On a tie the later cycle wins, since by then a slow counter has moved too.
  if (quiet_for == kStudyFrom + 1 || differing.size() <= fewest_.size()) fewest_ = differing;
  if (quiet_for < kStudyUntil) return;
  ++studies_;
  for (const std::size_t index : fewest_) blamed_.insert(variables_[index].name);
}

std::string Wakefulness::verdict() const {
  if (studies_ == 0)
    return fmt::format("was never both quiet and awake for {} cycles", kStudyUntil);
  if (blamed_.empty()) {
    return "stays awake though its registers repeat. The cause may be random stalls, memory "
           "errors, "
           "`reorder`, a waived check, or RTL that prints or reads the time";
  }
  std::vector<std::string> names(blamed_.begin(), blamed_.end());
  if (names.size() > kMostNames) {
    names[kMostNames - 1] = fmt::format("and {} more", names.size() - kMostNames + 1);
    names.resize(kMostNames);
  }
  return fmt::format("is kept awake by:\n  {}", fmt::join(names, "\n  "));
}

}  // namespace ubft
