// A test's verbs. Each is noted as a move in the options and then made from there, so a scenario
// with the same moves runs just as the test did.
#include "sim/cluster/cluster.hpp"
#include "sim/cluster/defaults.hpp"
#include "sim/cluster/steering.hpp"
#include "sim/cluster/story.hpp"
#include "sim/kernel/request_tracker.hpp"

namespace ubft {

void Cluster::steer(Move::Verb verb, int node) {
  if (node < 0 || node >= plan_->nodes)
    throw InputError(fmt::format("the nodes are 0 to {}, and not {}", plan_->nodes - 1, node));
  if (!is_between_cycles_)
    throw InputError("a callback cannot steer the cluster; wait for its moment with run_until()");
  add_move(options_, {now(), verb, node});
  if (has_default_timeout_) {
    // The default must now allow for a change of leader.
    options_.progress_timeout = default_progress_timeout(options_, design_->traits());
    progress_.set_timeout(*options_.progress_timeout);
  }
  progress_.advise(timers_below_their_defaults(options_, design_->traits()));
  is_between_cycles_ = false;  // the move's event goes to callbacks too
  story_->begin_cycle(now());
  follow_schedule();
  is_between_cycles_ = true;
}

Cycle Cluster::make_moves() {
  const std::vector<Move>& moves = options_.moves;
  for (; moves_made_ < moves.size() && moves[moves_made_].at <= now(); ++moves_made_)
    make_move(moves[moves_made_]);
  return moves_made_ < moves.size() ? moves[moves_made_].at : kNever;
}

void Cluster::make_move(const Move& move) {
  constexpr std::array<std::string_view, 4> kDeeds{"crashes", "pauses", "is cut off", "is healed"};
  using enum Move::Verb;
  const auto [at, verb, node] = move;
  const bool is_replica = node < options_.replicas;
  const Picoseconds time = clock_.time_of(now());
  if (verb == kHeal) {
    const auto absence = return_of_.find(node);
    if (absence == return_of_.end()) return;
    absence->second.set(time);
    return_of_.erase(absence);
    network_.review_reconnections();
  } else {
    const Span span{time, return_of_.try_emplace(node, Moment::open()).first->second};
    network_.add(
        {.kind = LinkFault::Kind::kPartition, .isolate = 1U << node, .triggers = {.span = span}});
    if (verb != kCutOff) plan_->halts.push_back({node, span});
  }
  if (is_replica) {
    if (verb != kHeal && !options_.more_than_f) progress_.keep_decisions_due(node);
    verb == kCrash ? excuse(node, false) : progress_.set_away(node, verb != kHeal);
  }
  story_->tell({now(), verb == kHeal ? RunEvent::Kind::kFaultHeals : RunEvent::Kind::kFaultStarts,
                is_replica ? std::optional(node) : std::nullopt,
                fmt::format("{} {}", name_of_node(node, options_.replicas),
                            kDeeds.at(static_cast<std::size_t>(verb)))});
}

}  // namespace ubft
