#include "sim/trace/port_activity.hpp"

#include <fmt/core.h>

namespace ubft {
namespace {

constexpr double kSaturatedPercent = 50;

double busy_percent(const PortCycles& cycles) {
  return cycles.percent(cycles.transfer + cycles.stall);
}

/// Back-pressure spreads upstream, so a saturated port out of a core comes before one into it.
std::string name_bottleneck(const std::vector<const PortActivity::Watched*>& ports) {
  const PortActivity::Watched* outward = nullptr;
  const PortCycles* input = nullptr;
  for (const PortActivity::Watched* it : ports) {
    if (busy_percent(it->cycles) < kSaturatedPercent) continue;
    if (it->channel.core_sends) {
      if (outward == nullptr || busy_percent(it->cycles) > busy_percent(outward->cycles))
        outward = it;
    } else if (it->channel.name == name_of(Port::kInput)) {
      if (input == nullptr || busy_percent(it->cycles) > busy_percent(*input)) input = &it->cycles;
    }
  }
  if (outward != nullptr) {
    const PortCycles& it = outward->cycles;
    return fmt::format(
        "replica {}'s {}: it is valid in {:.0f}% of cycles, and the {} stalls it in {:.0f}%",
        it.replica, it.port, busy_percent(it), outward->channel.peer, it.percent(it.stall));
  }
  if (input != nullptr) {
    return fmt::format(
        "the core: it stalls replica {}'s input in {:.0f}% of cycles, though no port out of it is "
        "saturated",
        input->replica, input->percent(input->stall));
  }
  return "the load: no port is saturated, so the rate is `in_flight` over the latency";
}

}  // namespace

void PortActivity::on_transfer(const Transfer& transfer) {
  if (transfer.port == Port::kInput) {
    first_proposal_ = std::min(first_proposal_, transfer.cycle);
  } else if (first_proposal_ != kNever) {
    last_decision_ = transfer.cycle;
  }
}

void PortActivity::on_pins(Cycle cycle, int replica, const CorePins& pins) {
  std::vector<Watched>& own = replicas_[static_cast<std::size_t>(replica)];
  if (own.empty()) {
    for (const Channel& channel : channels_of(pins, *traits_))
      own.push_back({channel, {replica, channel.name}});
  }
  for (auto& [channel, cycles, stalled_since] : own) {
    const bool valid = *channel.valid != 0;
    const bool ready = *channel.ready != 0;
    stalled_since = valid && !ready ? std::min(stalled_since, cycle) : kNever;
    if (cycle < first_proposal_) continue;
    Cycle& taken = ready ? cycles.transfer : cycles.stall;
    Cycle& unused = ready ? cycles.starve : cycles.idle;
    ++(valid ? taken : unused);
  }
  if (cycle == last_decision_ && &own == &replicas_.back()) at_last_decision_ = replicas_;
}

PortSummary PortActivity::summary() const {
  PortSummary summary;
  std::vector<const Watched*> used;
  for (const std::vector<Watched>& own :
       at_last_decision_.empty() ? replicas_ : at_last_decision_) {
    for (const Watched& it : own) {
      if (it.cycles.transfer + it.cycles.stall == 0) continue;
      used.push_back(&it);
      summary.ports.push_back(it.cycles);
    }
  }
  summary.bottleneck = name_bottleneck(used);
  return summary;
}

}  // namespace ubft
