#include "sim/cluster/steering.hpp"

#include "models/base/error.hpp"
#include "sim/cluster/defaults.hpp"
#include "sim/kernel/request_tracker.hpp"

namespace ubft {

Absent Absent::at(Cycle now, std::span<const Move> moves) {
  Absent absent;
  for (const auto& [at, verb, node] : moves) {
    if (at > now) break;
    absent.since = at;
    absent.away &= ~(1U << node);
    if (verb != Move::Verb::kHeal)
      (verb == Move::Verb::kCrash ? absent.crashed : absent.away) |= 1U << node;
  }
  return absent;
}

Faulty faulty_in(const ClusterOptions& options) {
  Faulty faulty = Faulty::under(options.node_faults);
  const std::uint32_t crashed = Absent::at(kNever, options.moves).crashed;
  faulty.replicas |= crashed & ((1U << options.replicas) - 1);
  faulty.memory_nodes |= crashed >> options.replicas;
  return faulty;
}

void add_move(ClusterOptions& options, const Move& move) {
  if (options.moves.size() == Move::kMost)
    throw InputError(fmt::format("a run can be steered at most {} times", Move::kMost));
  if (!options.moves.empty() && move.at < options.moves.back().at)
    throw InputError("each [[steer]] must come no earlier than the one before");
  const Faulty faulty = faulty_in(options);
  if (has_bit(faulty.replicas | faulty.memory_nodes << options.replicas, move.node)) {
    throw InputError(fmt::format(
        "{} cannot be steered, since it is faulty; to restart a replica, give it a `crash` fault "
        "with `until`",
        name_of_node(move.node, options.replicas)));
  }
  options.moves.push_back(move);
  if (const std::optional<std::string> excess = too_many_faults(options)) {
    options.moves.pop_back();
    throw InputError(*excess);
  }
}

}  // namespace ubft
