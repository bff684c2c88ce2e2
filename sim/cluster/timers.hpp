#pragma once

#include "sim/cluster/options.hpp"

namespace ubft {

/// Internal. How long a protocol's timers must be on a given network. This class knows no
/// protocol; a design that has timers derives from it.
class Timers {
 public:
  Timers() = default;
  Timers(const Timers&) = delete;
  Timers& operator=(const Timers&) = delete;
  virtual ~Timers() = default;

  /// The options' settings, with a default for each that they leave out.
  [[nodiscard]] virtual HostSettings with_defaults(const ClusterOptions& options) const {
    return options.core;
  }

  /// Settings that are short, so that a search sees the timers run out, and yet safe.
  [[nodiscard]] virtual HostSettings for_a_search(const ClusterOptions& /*options*/,
                                                  Random& /*random*/) const {
    return {};
  }

  /// How long a cluster may rightly wait before it tries again.
  [[nodiscard]] virtual Picoseconds longest_pause(const ClusterOptions& /*options*/) const {
    return 0;
  }

  /// How long its messages may take for one decision, and, if it `recovers` from faults, its
  /// timers.
  [[nodiscard]] virtual Cycle longest_round(const ClusterOptions& /*options*/,
                                            bool /*recovers*/) const {
    return 0;
  }
};

/// Internal.
inline const Timers& timers_of(const CoreTraits& core) {
  static const Timers kNone;
  return core.timers != nullptr ? *core.timers : kNone;
}

}  // namespace ubft
