// How a node falls asleep and wakes. While it sleeps, its core and transactors stay as they were in
// the cycle in which it fell asleep.
#include <algorithm>

#include "sim/cluster/node.hpp"

namespace ubft {

void Node::prepare_to_sleep(const ClusterOptions& options) {
  const CoreState* state = core_->state();
  if (!options.skip_idle || state == nullptr || !state->obstacle().empty()) return;
  finder_.emplace(*state, [this](BusState& buses) { visit_buses(buses); });
  if (options.explain_wakefulness) wakefulness_.emplace(*state);
  memory().before_each_write([this] { wake(); });
}

void Node::set_watched(bool is_watched) {
  constexpr Cycle kQuietCycles = 80;  // looking any sooner would only slow a busy core down
  is_watched_ = is_watched;
  quiet_cycles_ = finder_ && !is_watched ? kQuietCycles : kNever / 2;
  wake();
}

void Node::visit_buses(BusState& state) {
  for (Transactor& port : ports_) std::visit([&](auto& it) { it.visit(state); }, port);
  host_.visit(state);
  // A broken check or a print must happen as often as it would without skipping.
  state.add(state.now() % clocks_.cycles_per_round(), shared_.context.times_any_broken(),
            shared_.session.contacts());
}

void Node::look_for_a_period() {
  const Cycle now = scope_.now();
  // Users may read the status of a sleeping core.
  if (const CoreStatus present = status(); std::exchange(last_status_, present) != present)
    return disturb();

  if (const std::optional<PeriodFinder::Repeat> repeat = finder_->look(now)) {
    if (repeat->is_new)
      reads_per_period_ = shared_.digest.reads_of(id_).since(reads_at_mark_, now - repeat->period);
    sleep_ = {now, repeat->period, now + repeat->period * repeat->times};
    look_at_ = kNever;
    return;
  }
  if (finder_->period_start() == now) reads_at_mark_ = shared_.digest.reads_of(id_);
  if (wakefulness_) wakefulness_->study(now - finder_->quiet_since());
}

Cycle Node::next_input() {
  const Cycle now = scope_.now();
  const auto is_idle = [&](Port role) {
    const Inlet* inlet = find<Inlet>(role);
    return inlet != nullptr && inlet->idle();
  };
  if (full_outlets() != full_ || (stack_->has_status() && is_idle(Port::kTxStatus))) return now;
  Cycle next = sleep_.until;
  if (host_.has_started() && is_idle(Port::kInput)) next = std::min(next, kvstore_.next_offer());
  if (!signer_) return next;
  if (!signer_->takes_beat(now)) next = std::min(next, signer_->free_at());
  return is_idle(Port::kSignerReply) ? std::min(next, signer_->reply_at()) : next;
}

Cycle Node::asleep_until() { return is_asleep() && !adversary_ ? next_input() : 0; }

void Node::catch_up() {
  const Cycle now = scope_.now();
  const Sleep sleep = std::exchange(sleep_, {});
  const std::uint64_t periods = (now - sleep.since) / sleep.period;
  const Cycle jump = periods * sleep.period;
  finder_->advance_timers(periods);
  delayed_buses_.begin(sleep.since, jump);
  visit_buses(delayed_buses_);
  shared_.digest.repeat_reads(id_, reads_per_period_, sleep.since, sleep.period, periods);
  skipped_ += jump;
  disturb();
  // When only a timer has run out, the core will most likely be idle again at once.
  if (now == sleep.until) {
    finder_->resume(now);
    reads_at_mark_ = shared_.digest.reads_of(id_);
    look_at_ = now;
  }

  shared_.session.activate();
  for (Cycle cycle = sleep.since + jump; cycle <= now; ++cycle) {
    shared_.context.go_to(cycle);
    const std::vector<ClockEdge>& edges = clocks_.edges_in(cycle);
    const std::size_t due = cycle < now ? edges.size() : std::exchange(edges_missed_, 0);
    for (std::size_t edge = 0; edge < due; ++edge)
      edge == edges.size() - 2 ? repeat_turn(edges[edge].levels) : set_clocks(edges[edge].levels);
  }
}

Cycle Node::skipped_cycles() const {
  const Cycle asleep = is_asleep() ? scope_.now() - sleep_.since : 0;
  return skipped_ + (asleep > 0 ? asleep - asleep % sleep_.period : 0);
}

std::string Node::why_awake() const {
  if (wakefulness_) return wakefulness_->verdict();
  const CoreState* state = core_->state();
  if (state == nullptr) return "cannot sleep under this engine";
  if (state->obstacle().empty()) return "was not allowed to sleep";
  return fmt::format("cannot sleep, because its RTL {}", state->obstacle());
}

}  // namespace ubft
