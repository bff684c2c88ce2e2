#pragma once

#include <algorithm>

#include "sim/checkers/observer.hpp"
#include "sim/record/channels.hpp"

namespace ubft {

/// Internal. Tells from where a replay sees the start of every stall that still lasts. Watching the
/// pins in every cycle would slow the run, so this looks only when it is asked to.
class StallSampler : public Observer {
 public:
  /// `ignored` has a bit for each replica whose stalls do not matter.
  explicit StallSampler(std::uint32_t ignored) : ignored_(ignored) {}

  [[nodiscard]] bool watches(Port /*port*/) const override { return false; }
  void on_transfer(const Transfer& /*transfer*/) override {}
  void on_ports(int replica, const CorePins& pins) override {
    if (has_bit(ignored_, replica)) return;
    for (const Channel& channel : channels_of(pins))
      channels_.push_back({channel.valid, channel.ready});
  }

  /// Call between two cycles.
  void sample(Cycle now) {
    for (auto& [valid, ready, free_at] : channels_) {
      if (*valid == 0 || *ready != 0) free_at = now;
    }
  }

  /// Of the stalls at the last sample.
  [[nodiscard]] Cycle none_began_before() const {
    Cycle earliest = kNever;
    for (const Sampled& channel : channels_) earliest = std::min(earliest, channel.free_at);
    return earliest;
  }

 private:
  struct Sampled {
    const Wire* valid;
    const Wire* ready;
    Cycle free_at = 0;
  };

  std::uint32_t ignored_;
  std::vector<Sampled> channels_;
};

}  // namespace ubft
