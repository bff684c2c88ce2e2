#include "sim/record/statistics.hpp"

namespace ubft {

void Statistics::on_transfer(const Transfer& transfer) {
  if (transfer.port == Port::kInput) {
    first_proposal_ = std::min(first_proposal_, transfer.cycle);
    proposed_[static_cast<std::size_t>(transfer.replica)].push(transfer.cycle);
  } else {
    last_decision_ = transfer.cycle;
    if (++given_[static_cast<std::size_t>(transfer.replica)] > fast_decisions_ + slow_decisions_)
      ++(transfer.slow ? slow_decisions_ : fast_decisions_);
    if (transfer.ends_round()) end_round(transfer);
  }
}

void Statistics::end_round(const Transfer& output) {
  Fifo<Cycle>& proposed = proposed_[static_cast<std::size_t>(output.replica)];
  if (proposed.empty()) return;
  if (first_rounds_.size() < kRoundsKept) {
    first_rounds_.push_back(
        {output.replica, Decision::unpack(output.data), proposed.front(), output.cycle});
  }
  last_latency_ = output.cycle - proposed.front();
  ++latencies_[last_latency_];
  ++rounds_;
  proposed.pop();
}

std::optional<Cycle> Statistics::latency(unsigned percent) const {
  std::uint64_t within = 0;
  for (const auto& [cycles, rounds] : latencies_) {
    within += rounds;
    if (within * 100 >= rounds_ * percent) return cycles;
  }
  return {};
}

}  // namespace ubft
