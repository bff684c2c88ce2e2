#include "models/faults/plan.hpp"

#include <algorithm>

#include "models/base/bits.hpp"

namespace ubft {

Faulty Faulty::under(std::span<const NodeFault> faults) {
  Faulty faulty;
  std::uint32_t gone = 0;  // the replicas whose first core never comes back
  std::uint32_t gone_twice = 0;
  for (const NodeFault& fault : faults) {
    const faults::Class of_class = faults::row_of(fault.kind).of_class;
    const bool is_copied = of_class == faults::Class::kImposture || fault.restarts();
    const bool lies = of_class == faults::Class::kImposture || of_class == faults::Class::kLie;
    const bool stays_away = of_class == faults::Class::kAbsence && !fault.heals();
    if (is_copied) ++faulty.copies;
    if (lies) faulty.liars |= 1U << fault.node;
    if (fault.restarts()) faulty.restarted |= 1U << fault.node;
    if (lies || stays_away || fault.restarts())
      (fault.on_memory_node ? faulty.memory_nodes : faulty.replicas) |= 1U << fault.node;
    if (fault.on_memory_node || !(stays_away || fault.restarts())) continue;
    gone_twice |= gone & 1U << fault.node;
    gone |= 1U << fault.node;
  }
  // A fault stops only the first core, so two cores of such a replica may run side by side.
  faulty.liars |= faulty.restarted & gone_twice;
  return faulty;
}

FaultPlan::FaultPlan(std::span<const NodeFault> faults, std::vector<LinkFault> other_faults,
                     int replica_count, int node_count)
    : replicas(replica_count), nodes(node_count), links(std::move(other_faults)) {
  for (const NodeFault& fault : faults) {
    if (faults::NodeEffect* effect = faults::row_of(fault.kind).effect)
      effect(fault, fault.node + (fault.on_memory_node ? replicas : 0), *this);
  }

  // A detour that sends a node's requests to a twin also applies to that node's copies. Detours
  // that make requests vanish are then moved to the front, so that they take priority.
  for (Detour& detour : rewiring.detours) {
    int copy = nodes;
    for (const int original : rewiring.copies) {
      if (detour.to && has_bit(detour.senders, original)) detour.senders |= 1U << copy;
      ++copy;
    }
  }
  std::stable_partition(rewiring.detours.begin(), rewiring.detours.end(),
                        [](const Detour& it) { return !it.to; });
}

}  // namespace ubft
