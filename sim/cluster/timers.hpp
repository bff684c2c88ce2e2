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

  /// The host settings in `options`, with a default for each one that is unset.
  [[nodiscard]] virtual HostSettings with_defaults(const ClusterOptions& options) const {
    return options.core;
  }

  /// Settings for a fault search: short enough that the timers run out, but still safe.
  [[nodiscard]] virtual HostSettings for_a_search(const ClusterOptions& /*options*/,
                                                  Random& /*random*/) const {
    return {};
  }

  /// The settings in `options`, with any timer lengthened that is too short for so many proposals.
  [[nodiscard]] virtual HostSettings allowing_for(const ClusterOptions& options,
                                                  std::uint64_t /*proposals*/) const {
    return options.core;
  }

  /// How many proposals a replica may miss and still be sure to catch up.
  [[nodiscard]] virtual std::uint64_t longest_lag(const ClusterOptions& /*options*/) const {
    return kNever;
  }

  /// The longest that a correct cluster may wait before it retries.
  [[nodiscard]] virtual Picoseconds longest_pause(const ClusterOptions& /*options*/) const {
    return 0;
  }

  /// The longest that one decision may take: the time for its messages and, if the run `recovers`
  /// from faults, for the protocol's timers too.
  [[nodiscard]] virtual Cycle longest_round(const ClusterOptions& /*options*/,
                                            bool /*recovers*/) const {
    return 0;
  }

  /// The longest that the first leader may pass over a proposal, while it decides others, before it
  /// is replaced. 0 if the protocol does not say.
  [[nodiscard]] virtual Cycle longest_wait(const ClusterOptions& /*options*/) const { return 0; }

  /// How many decisions slow kvstores may add to that wait, besides those of the proposals that the
  /// cores have taken.
  [[nodiscard]] virtual std::uint64_t longest_backlog(const ClusterOptions& /*options*/) const {
    return 0;
  }
};

/// Internal.
inline const Timers& timers_of(const CoreTraits& core) {
  static const Timers kNone;
  return core.timers != nullptr ? *core.timers : kNone;
}

}  // namespace ubft
