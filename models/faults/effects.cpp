// The effects that the rows of kinds.hpp name.
#include <algorithm>

#include "models/faults/fate.hpp"
#include "models/faults/plan.hpp"

namespace ubft::faults {
namespace {

void stand_still(FaultPlan& plan, int node, const Span& span, const Effect& effect = {}) {
  if (span.is_always_empty()) return;
  plan.halts.push_back({node, span, effect});
  plan.links.push_back({.kind = LinkFault::Kind::kPartition,
                        .isolate = 1U << node,
                        .effect = effect,
                        .triggers = {.span = span}});
}

LinkFault on_arrivals(LinkFault::Kind kind, const NodeFault& fault, int node) {
  return {.kind = kind,
          .probability = fault.probability,
          .delay = fault.delay,
          .to = node,
          .effect = fault.effect,
          .triggers = {.span = fault.span()}};
}

/// While the fault lasts, a new node takes the place of `node` for the fault's peers. Returns the
/// new node's number.
int add_copy(const NodeFault& fault, int node, FaultPlan& plan) {
  auto& [copies, detours] = plan.rewiring;
  const int copy = plan.nodes + static_cast<int>(copies.size());
  const std::uint32_t replicas = (1U << plan.replicas) - 1;
  const std::uint32_t reached = fault.peers & replicas;
  const Span span = fault.span();
  copies.push_back(node);
  stand_still(plan, copy, {0, span.start});
  stand_still(plan, copy, {span.end});
  detours.push_back({1U << copy, replicas & ~reached});
  detours.push_back({1U << node, reached, span, {}, fault.effect});
  detours.push_back({reached, 1U << node, span, copy, fault.effect});
  return copy;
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

void keep_back(const LinkFault& fault, Random& /*random*/, Fate& fate) {
  if (fault.delay > 0) {
    fate.delay += fault.delay;
  } else if (const Picoseconds end = fault.span().end.time(); end != kNever) {
    fate.not_before = std::max(fate.not_before, end);
  } else {
    fate.lost = true;
  }
}

void crash(const NodeFault& fault, int node, FaultPlan& plan) {
  if (!fault.restarts()) return halt(fault, node, plan);
  stand_still(plan, node, {fault.span().start}, fault.effect);
  const int copy = add_copy({.triggers = {.span = Span{fault.span().end}}}, node, plan);
  plan.restarts.push_back({node, copy, fault.span().end});
}

void crash_again(const NodeFault& crash, int node, FaultPlan& plan) {
  stand_still(plan, node, {crash.at});
  for (Detour& detour : plan.rewiring.detours) {
    if (detour.to == node) detour.span.end = std::min(detour.span.end.time(), crash.until);
  }
}

void halt(const NodeFault& fault, int node, FaultPlan& plan) {
  stand_still(plan, node, fault.span(), fault.effect);
}

void mute(const NodeFault& fault, int node, FaultPlan& plan) {
  plan.rewiring.detours.push_back({1U << node, fault.peers, fault.span(), {}, fault.effect});
}

void twin(const NodeFault& fault, int node, FaultPlan& plan) {
  plan.twins.push_back({node, add_copy(fault, node, plan), &fault});
}

void tear_arrivals(const NodeFault& fault, int node, FaultPlan& plan) {
  plan.links.push_back(on_arrivals(LinkFault::Kind::kTear, fault, node));
}

void delay_arrivals(const NodeFault& fault, int node, FaultPlan& plan) {
  plan.links.push_back(on_arrivals(LinkFault::Kind::kDelay, fault, node));
}

void withhold(const NodeFault& fault, int node, FaultPlan& plan) {
  for (int reader = 0; reader < plan.replicas; ++reader) {
    if (!has_bit(fault.peers, reader)) continue;
    plan.links.push_back(on_arrivals(LinkFault::Kind::kWithhold, fault, reader));
    plan.links.back().from = node;
  }
}

}  // namespace ubft::faults
