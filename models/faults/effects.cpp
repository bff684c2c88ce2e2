// The effects that the rows of kinds.hpp name.
#include "models/faults/fate.hpp"
#include "models/faults/plan.hpp"

namespace ubft::faults {
namespace {

void stand_still(FaultPlan& plan, int node, Picoseconds at, Picoseconds until,
                 const Effect& effect = {}) {
  if (at >= until) return;
  plan.halts.push_back({node, at, until, effect});
  plan.links.push_back({.kind = LinkFault::Kind::kPartition,
                        .isolate = 1U << node,
                        .at = at,
                        .until = until,
                        .effect = effect});
}

LinkFault on_arrivals(LinkFault::Kind kind, const NodeFault& fault, int node) {
  return {.kind = kind,
          .probability = fault.probability,
          .delay = fault.delay,
          .to = node,
          .at = fault.at,
          .until = fault.until,
          .effect = fault.effect};
}

}  // namespace

void lose(const LinkFault& /*fault*/, Random& /*random*/, Fate& fate) { fate.lost = true; }

void delay(const LinkFault& fault, Random& random, Fate& fate) {
  fate.delay += fault.delay + random.below(fault.jitter + 1);
}

void corrupt(const LinkFault& /*fault*/, Random& random, Fate& fate) {
  fate.flipped_bit = random.next();
}

void tear(const LinkFault& fault, Random& /*random*/, Fate& fate) { fate.tear = fault.delay; }

void crash(const NodeFault& fault, int node, FaultPlan& plan) {
  if (!fault.restarts()) return halt(fault, node, plan);
  stand_still(plan, node, fault.at, kNever, fault.effect);
  twin({.at = fault.until}, node, plan);
}

void halt(const NodeFault& fault, int node, FaultPlan& plan) {
  stand_still(plan, node, fault.at, fault.until, fault.effect);
}

void mute(const NodeFault& fault, int node, FaultPlan& plan) {
  plan.rewiring.detours.push_back(
      {1U << node, fault.peers, fault.at, fault.until, {}, fault.effect});
}

/// While the fault lasts, a new node takes the place of `node` for the fault's peers.
void twin(const NodeFault& fault, int node, FaultPlan& plan) {
  auto& [copies, detours] = plan.rewiring;
  const int copy = plan.nodes + static_cast<int>(copies.size());
  const std::uint32_t replicas = (1U << plan.replicas) - 1;
  const std::uint32_t reached = fault.peers & replicas;
  copies.push_back(node);
  stand_still(plan, copy, 0, fault.at);
  stand_still(plan, copy, fault.until, kNever);
  detours.push_back({1U << copy, replicas & ~reached});
  detours.push_back({1U << node, reached, fault.at, fault.until, {}, fault.effect});
  detours.push_back({reached, 1U << node, fault.at, fault.until, copy, fault.effect});
}

void tear_arrivals(const NodeFault& fault, int node, FaultPlan& plan) {
  plan.links.push_back(on_arrivals(LinkFault::Kind::kTear, fault, node));
}

void delay_arrivals(const NodeFault& fault, int node, FaultPlan& plan) {
  plan.links.push_back(on_arrivals(LinkFault::Kind::kDelay, fault, node));
}

}  // namespace ubft::faults
