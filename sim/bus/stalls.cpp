#include "sim/bus/stalls.hpp"

#include <algorithm>

namespace ubft {

bool Stalls::any_holds(Cycle now, bool saw_valid) {
  return std::ranges::any_of(rules_, [&](const StallRule& rule) {
    if (now < rule.at || now >= rule.until) return false;
    if (rule.wait_for_valid && !saw_valid) return true;
    if (!rule.pattern.empty() && rule.pattern[(now - rule.at) % rule.pattern.size()] == '1') {
      return true;
    }
    return random_.chance(rule.probability);
  });
}

}  // namespace ubft
