#include "sim/report/trend.hpp"

#include <algorithm>
#include <utility>

namespace ubft {
namespace {

void add(Trend::Slice& slice, const Trend::Slice& more) {
  slice.decisions += more.decisions;
  slice.least_latency = std::min(slice.least_latency, more.least_latency);
  slice.most_latency = std::max(slice.most_latency, more.most_latency);
}

}  // namespace

void Trend::on_transfer(const Transfer& transfer) {
  extend_to(transfer.cycle);
  const std::uint64_t decisions = statistics_->fast_decisions() + statistics_->slow_decisions();
  Slice news{.decisions = decisions - std::exchange(decisions_, decisions)};
  if (std::exchange(rounds_, statistics_->rounds()) != statistics_->rounds())
    news.least_latency = news.most_latency = statistics_->last_latency();
  add(slices_.back(), news);
}

void Trend::extend_to(Cycle cycle) {
  for (; cycle / cycles_per_slice_ >= kMostSlices; cycles_per_slice_ *= 2) {
    std::vector<Slice> joined((slices_.size() + 1) / 2);
    for (std::size_t index = 0; index < slices_.size(); ++index)
      add(joined[index / 2], slices_[index]);
    slices_ = std::move(joined);
  }
  slices_.resize(cycle / cycles_per_slice_ + 1);
}

}  // namespace ubft
