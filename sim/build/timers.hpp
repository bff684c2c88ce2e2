// Internal. Proves that a counter is a timer: that the rest of the design can see nothing of it but
// how it compares with its limits. The simulator may then move it on by many steps at once.
#pragma once

#include <string>
#include <vector>

#include "sim/build/rtl.hpp"

namespace ubft {

struct ProvedTimer {
  std::string module;
  /// The counter, then the variables that carry its next value.
  std::vector<std::string> variables;
  /// The expressions that the counter is compared with.
  std::vector<std::string> limits;
  /// The casts that its value passes through, such as `16'`. Each may cut it short.
  std::vector<std::string> casts;
};

/// Each name is `module.counter`. Throws InputError for any use of a counter that is not plainly a
/// load, a step or a comparison.
std::vector<ProvedTimer> prove_timers(const std::vector<std::string>& names,
                                      std::string_view preprocessed);

/// The name of the instance that add_probes() puts beside a timer.
std::string probe_name(std::size_t timer);

/// Adds files to the RTL that let the simulator reach each timer and read its limits.
void add_probes(const std::vector<ProvedTimer>& timers, Rtl& rtl,
                const std::filesystem::path& folder);

}  // namespace ubft
