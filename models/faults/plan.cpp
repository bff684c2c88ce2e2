#include "models/faults/plan.hpp"

#include <algorithm>

#include "models/base/bits.hpp"

namespace ubft {
namespace {

/// Whether the core that the fault hits never takes part again.
bool ends_a_core(const NodeFault& fault) {
  const bool is_absence = faults::row_of(fault.kind).of_class == faults::Class::kAbsence;
  return fault.restarts() || (is_absence && !fault.heals());
}

bool is_timed_crash(const NodeFault& fault) {
  return fault.kind == NodeFault::Kind::kCrash && !fault.on_memory_node && !fault.triggers.any();
}

/// Whether `crash` is sure to hit the core that `restart` starts, or a later one.
bool comes_after(const NodeFault& crash, const NodeFault& restart) {
  return is_timed_crash(crash) && is_timed_crash(restart) && crash.node == restart.node &&
         restart.until <= crash.at;
}

/// Whether the core that `restart` starts may run beside another of its replica, or escape a fault
/// that is meant to last.
bool may_be_a_twin(const NodeFault& restart, std::span<const NodeFault> faults) {
  return std::ranges::any_of(faults, [&](const NodeFault& it) {
    return &it != &restart && !it.on_memory_node && it.node == restart.node && ends_a_core(it) &&
           !comes_after(it, restart) && !comes_after(restart, it);
  });
}

}  // namespace

Faulty Faulty::under(std::span<const NodeFault> faults) {
  Faulty faulty;
  for (const NodeFault& fault : faults) {
    const faults::Class of_class = faults::row_of(fault.kind).of_class;
    const bool is_copied = of_class == faults::Class::kImposture || fault.restarts();
    const bool lies = of_class == faults::Class::kImposture || of_class == faults::Class::kLie ||
                      (fault.restarts() && may_be_a_twin(fault, faults));
    if (is_copied) ++faulty.copies;
    if (lies) faulty.liars |= 1U << fault.node;
    if (fault.restarts()) faulty.restarted |= 1U << fault.node;
    if (lies || ends_a_core(fault))
      (fault.on_memory_node ? faulty.memory_nodes : faulty.replicas) |= 1U << fault.node;
  }
  return faulty;
}

FaultPlan::FaultPlan(std::span<const NodeFault> faults, std::vector<LinkFault> other_faults,
                     int replica_count, int node_count)
    : replicas(replica_count), nodes(node_count), links(std::move(other_faults)) {
  for (const NodeFault& fault : faults) {
    if (faults::NodeEffect* effect = faults::row_of(fault.kind).effect)
      effect(fault, fault.node + (fault.on_memory_node ? replicas : 0), *this);
  }

  auto restart = restarts.begin();
  for (const NodeFault& fault : faults) {
    if (!fault.restarts()) continue;
    for (const NodeFault& crash : faults) {
      if (comes_after(crash, fault)) faults::crash_again(crash, restart->node, *this);
    }
    ++restart;
  }
  std::ranges::stable_sort(restarts, {}, [](const Restart& it) { return it.at.time(); });

  // A detour that sends a node's requests to a twin also applies to that node's copies. Detours
  // that make requests vanish are then moved to the front, so that they take priority.
  for (Detour& detour : rewiring.detours) {
    const auto include = [&](const auto& copy) {
      if (detour.to && has_bit(detour.senders, copy.replica)) detour.senders |= 1U << copy.node;
    };
    std::ranges::for_each(restarts, include);
    std::ranges::for_each(twins, include);
  }
  std::stable_partition(rewiring.detours.begin(), rewiring.detours.end(),
                        [](const Detour& it) { return !it.to; });
}

std::uint32_t FaultPlan::restarts_up_to(int node) const {
  const auto own = std::ranges::find(restarts, node, &Restart::node);
  if (own == restarts.end()) return 0;
  return static_cast<std::uint32_t>(
      std::ranges::count(restarts.begin(), own + 1, own->replica, &Restart::replica));
}

}  // namespace ubft
