#include "models/node_faults.hpp"

#include <algorithm>

namespace ubft {
namespace {

using Kind = NodeFault::Kind;

/// A crashed replica has lost its state, so what comes back is a new core.
bool restarts(const NodeFault& fault) {
  return fault.kind == Kind::kCrash && !fault.on_memory_node && fault.until != kNever;
}

void halt(FaultPlan& plan, int node, Picoseconds at, Picoseconds until, const Effect& effect = {}) {
  if (at >= until) return;
  plan.halts.push_back({node, at, until, effect});
  plan.links.push_back({.kind = LinkFault::Kind::kPartition,
                        .isolate = 1U << node,
                        .at = at,
                        .until = until,
                        .effect = effect});
}

/// While `span` lasts, a new node takes the place of `span.node` for `span.peers`.
void add_copy(FaultPlan& plan, const NodeFault& span, std::uint32_t replicas, int nodes) {
  auto& [copies, detours] = plan.rewiring;
  const int copy = nodes + static_cast<int>(copies.size());
  const std::uint32_t reached = span.peers & replicas;
  copies.push_back(span.node);
  halt(plan, copy, 0, span.at);
  halt(plan, copy, span.until, kNever);
  detours.push_back({1U << copy, replicas & ~reached});
  detours.push_back({1U << span.node, reached, span.at, span.until, {}, span.effect});
  detours.push_back({reached, 1U << span.node, span.at, span.until, copy, span.effect});
}

}  // namespace

Faulty Faulty::under(std::span<const NodeFault> faults) {
  Faulty faulty;
  for (const NodeFault& fault : faults) {
    const bool is_copied = fault.kind == Kind::kTwin || restarts(fault);
    const bool lies = is_copied || fault.needs_adversary();
    const bool stays_away = fault.kind <= Kind::kMute && fault.until == kNever;
    if (is_copied) ++faulty.copies;
    if (lies) faulty.liars |= 1U << fault.node;
    if (lies || stays_away)
      (fault.on_memory_node ? faulty.memory_nodes : faulty.replicas) |= 1U << fault.node;
  }
  return faulty;
}

FaultPlan::FaultPlan(std::span<const NodeFault> faults, std::vector<LinkFault> other_faults,
                     int replicas, int nodes)
    : links(std::move(other_faults)) {
  const std::uint32_t all_replicas = (1U << replicas) - 1;
  for (const NodeFault& fault : faults) {
    const int node = fault.node + (fault.on_memory_node ? replicas : 0);
    if (restarts(fault)) {
      halt(*this, node, fault.at, kNever, fault.effect);
      add_copy(*this, {.node = node, .at = fault.until}, all_replicas, nodes);
    } else if (fault.kind <= Kind::kPause) {
      halt(*this, node, fault.at, fault.until, fault.effect);
    } else if (fault.kind == Kind::kMute) {
      rewiring.detours.push_back(
          {1U << node, fault.peers, fault.at, fault.until, {}, fault.effect});
    } else if (fault.kind == Kind::kTwin) {
      add_copy(*this, fault, all_replicas, nodes);
    } else if (!fault.needs_adversary()) {
      links.push_back(
          {.kind = fault.kind == Kind::kTorn ? LinkFault::Kind::kTear : LinkFault::Kind::kDelay,
           .probability = fault.probability,
           .delay = fault.delay,
           .to = node,
           .at = fault.at,
           .until = fault.until,
           .effect = fault.effect});
    }
  }

  // A copy finds a twin where its original would, and what vanishes goes nowhere else.
  for (Detour& detour : rewiring.detours) {
    int copy = nodes;
    for (const int original : rewiring.copies) {
      if (detour.to && has_bit(detour.senders, original)) detour.senders |= 1U << copy;
      ++copy;
    }
  }
  std::ranges::stable_sort(rewiring.detours, {},
                           [](const Detour& it) { return it.to.has_value(); });
}

}  // namespace ubft
