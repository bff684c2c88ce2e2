#include "sim/report/port_activity.hpp"

#include "models/base/format.hpp"

namespace ubft {
namespace {

constexpr double kSaturatedPercent = 50;

double busy_percent(const PortCycles& cycles) {
  return cycles.percent(cycles.transfer + cycles.stall);
}

/// Back-pressure spreads upstream, so blame a saturated output of a core before a saturated input.
std::string name_bottleneck(const std::vector<const PortActivity::Watched*>& ports, bool has_load) {
  const PortActivity::Watched* outward = nullptr;
  const PortCycles* input = nullptr;
  for (const PortActivity::Watched* it : ports) {
    if (busy_percent(it->cycles) < kSaturatedPercent) continue;
    if (it->channel.core_sends) {
      if (outward == nullptr || busy_percent(it->cycles) > busy_percent(outward->cycles))
        outward = it;
    } else if (it->channel.role == Port::kInput) {
      if (input == nullptr || busy_percent(it->cycles) > busy_percent(*input)) input = &it->cycles;
    }
  }
  if (outward != nullptr) {
    const PortCycles& it = outward->cycles;
    return fmt::format(
        "replica {}'s {}: it is valid in {:.0f}% of cycles, and the {} stalls it in {:.0f}%",
        it.replica, it.port, busy_percent(it), outward->channel.peer(), it.percent(it.stall));
  }
  if (input != nullptr) {
    return fmt::format(
        "the core: it stalls replica {}'s input in {:.0f}% of cycles, though no port out of it is "
        "saturated",
        input->replica, input->percent(input->stall));
  }
  if (!has_load) return "the core: no port is saturated";
  return "the load: no port is saturated, so the rate is `in_flight` over the latency";
}

}  // namespace

void PortActivity::on_transfer(const Transfer& transfer) {
  if (has_proposal_) {
    if (is_decision(transfer.port)) last_decision_ = transfer.cycle;
  } else if (transfer.port == Port::kInput) {
    has_proposal_ = true;
    for (std::vector<Watched>& own : replicas_) {
      for (Watched& it : own) it.cycles = {it.cycles.replica, it.cycles.port};
    }
  }
}

void PortActivity::on_ports(int replica, const CorePins& pins) {
  for (const Channel& channel : channels_of(pins))
    replicas_[static_cast<std::size_t>(replica)].push_back({channel, {replica, channel.name}});
}

void PortActivity::on_pins(Cycle cycle, int replica, const CorePins& /*pins*/) {
  std::vector<Watched>& own = replicas_[static_cast<std::size_t>(replica)];
  for (auto& [channel, cycles, stalled_since] : own) {
    const bool valid = *channel.valid != 0;
    const bool ready = *channel.ready != 0;
    stalled_since = valid && !ready ? std::min(stalled_since, cycle) : kNever;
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
  summary.bottleneck = name_bottleneck(used, has_proposal_);
  return summary;
}

}  // namespace ubft
