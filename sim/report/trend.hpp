#pragma once

#include <vector>

#include "sim/record/statistics.hpp"

namespace ubft {

/// Internal. Decisions and latency over time, in equal slices. As a run grows its slices are joined
/// in pairs, so that there are never more than kMostSlices.
class Trend : public Observer {
 public:
  static constexpr std::size_t kMostSlices = 400;

  struct Slice {
    std::uint64_t decisions = 0;
    /// Of the proposals that were answered in the slice. If none was, `least` is above `most`.
    Cycle least_latency = kNever;
    Cycle most_latency = 0;
  };

  /// `statistics` must see each decision first.
  explicit Trend(const Statistics& statistics) : statistics_(&statistics) {}

  [[nodiscard]] bool watches(Port port) const override { return is_decision(port); }
  void on_transfer(const Transfer& transfer) override;
  /// Adds empty slices up to `cycle`.
  void extend_to(Cycle cycle);

  [[nodiscard]] const std::vector<Slice>& slices() const { return slices_; }
  [[nodiscard]] Cycle cycles_per_slice() const { return cycles_per_slice_; }
  [[nodiscard]] const Statistics& statistics() const { return *statistics_; }

 private:
  const Statistics* statistics_;
  std::vector<Slice> slices_;
  Cycle cycles_per_slice_ = 64;  // decisions come in bursts, so shorter slices show only noise
  std::uint64_t decisions_ = 0;
  std::uint64_t rounds_ = 0;
};

}  // namespace ubft
