#include "sim/debug/investigator.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "models/faults/plan.hpp"

namespace ubft {
namespace {

constexpr Cycle kLately = 1000;
constexpr std::size_t kLandingsKept = 3;
constexpr std::size_t kAddressesShown = 8;

bool ran_out_of_time(const Result& result) {
  return std::ranges::any_of(result.failures,
                             [](const Failure& it) { return it.check.starts_with("progress."); });
}

std::string to_text(const Diagnostician::Finding& finding, bool blames) {
  std::string text;
  for (const std::string& line : finding.lines) text += line + '\n';
  return blames && !finding.modules.empty() ? fmt::format("{}Look in {}.\n", text, finding.modules)
                                            : text;
}

}  // namespace

Investigator::Investigator(const ClusterOptions& options, const CoreDesign& design,
                           const Result& failed)
    : RequestTracker(options.replicas, design.traits(), options.profile.clock),
      design_(&design),
      failed_(&failed),
      explains_hang_(ran_out_of_time(failed)),
      faulty_(Faulty::under(options.node_faults)),
      diagnostician_(
          design.diagnostician({.replicas = options.replicas, .first_k = *options.first_k})),
      ports_(options.replicas),
      given_(static_cast<std::size_t>(options.replicas)),
      nodes_(given_.size()) {}

void Investigator::on_transfer(const Transfer& transfer) {
  RequestTracker::on_transfer(transfer);
  if (is_decision(transfer.port)) ++given_[static_cast<std::size_t>(transfer.replica)];
}

void Investigator::on_memory(Cycle cycle, int replica, const AxiTransfers& moved) {
  if (moved.ar == nullptr) return;
  Node& node = nodes_[static_cast<std::size_t>(replica)];
  if (cycle + kLately >= failed_->cycles) node.polled.insert(moved.ar->address);
  for (auto& [write, read_since] : node.landings) {
    read_since |=
        moved.ar->begin() < write.meta.raddr + write.meta.len && write.meta.raddr < moved.ar->end();
  }
}

void Investigator::on_ended(const TrackedRequest& request) {
  if (is_faulty(request.to)) return;
  if (!request.landed()) {
    Node& sender = nodes_[static_cast<std::size_t>(request.from)];
    if (sender.dropped++ == 0) sender.first_dropped = request;
  } else if (request.meta.op == Meta::kWrite && request.to < replicas()) {
    diagnostician_->on_landed(request);
    std::deque<Landing>& landings = nodes_[static_cast<std::size_t>(request.to)].landings;
    landings.push_back({request});
    if (landings.size() > kLandingsKept) landings.pop_front();
  }
}

Investigator::Explanation Investigator::explain() const {
  const Failure& first = failed_->failures.front();
  if (!explains_hang_)
    return {to_text(diagnostician_->explain(first), true), first.replica, first.port};

  Explanation explanation{.replica = first.replica, .port = first.port};

  std::string text =
      failed_->hung ? fmt::format("Progress stopped in cycle {}.\n", failed_->progress_stopped_at)
                    : "";
  // With too many faulty nodes, no core could do better.
  bool core_is_to_blame =
      failed_->hung && !faulty_.too_many_replicas(replicas()) && !faulty_.too_many_memory_nodes();
  for (int replica = 0; replica < static_cast<int>(nodes_.size()); ++replica) {
    if (is_faulty(replica)) {
      text += fmt::format("Replica {} is faulty.\n", replica);
      continue;
    }
    Waits waits;
    list_stalls(replica, waits);
    list_requests(replica, waits);
    list_memory(replica, waits);
    text += fmt::format("Replica {}:\n{}", replica, waits.lines);
    core_is_to_blame &= !waits.are_outside_the_core;
    if (waits.are_outside_the_core && !explanation.replica)
      explanation = {{}, replica, waits.stalled_port};
  }
  for (std::uint32_t left = faulty_.memory_nodes; left != 0; left &= left - 1) {
    text += fmt::format("Memory node {} is faulty.\n", std::countr_zero(left));
  }
  Diagnostician::Finding finding = diagnostician_->explain_hang(given_, faulty_.replicas);
  if (!first.check.starts_with("progress.")) {
    finding.modules = diagnostician_->explain(first).modules;
    core_is_to_blame = true;
  }
  explanation.text =
      text + (finding.lines.empty() ? "" : "\n") + to_text(finding, core_is_to_blame);
  if (!explanation.replica) explanation.replica = finding.replica;
  return explanation;
}

void Investigator::list_stalls(int replica, Waits& waits) const {
  for (const auto& [channel, cycles, since] : ports_.of(replica)) {
    // A short stall is normal back-pressure.
    if (since == kNever || since > std::midpoint(failed_->progress_stopped_at, failed_->cycles))
      continue;
    waits.add(fmt::format("{} has been stalled since cycle {}: the {} waits for the {}",
                          channel.name, since, channel.core_sends ? "core" : channel.peer(),
                          channel.core_sends ? channel.peer() : "core"));
    if (!channel.core_sends) continue;
    waits.are_outside_the_core = true;
    waits.stalled_port = channel.name.substr(0, channel.name.find(' '));
  }
}

void Investigator::list_requests(int replica, Waits& waits) const {
  std::vector<TrackedRequest> requests = outstanding(replica);
  std::erase_if(requests, [&](const TrackedRequest& it) { return is_faulty(it.to); });
  const auto starved =
      std::ranges::find_if(requests, [](const TrackedRequest& it) { return it.beats_missing > 0; });
  if (!requests.empty()) {
    waits.add(fmt::format(
        "{} outstanding; the oldest is from cycle {}, for {}: {}",
        requests.size() == 1 ? "1 request is" : fmt::format("{} requests are", requests.size()),
        requests[0].posted, name_of_node(requests[0].to, replicas()), describe(requests[0])));
    waits.are_outside_the_core |= starved != requests.begin();
  }
  if (starved != requests.end()) {
    waits.add(
        fmt::format("the stream write of cycle {} still needs {} of its beats from m_axis_tx_data",
                    starved->posted, starved->beats_missing));
  }
  if (const Node& node = nodes_[static_cast<std::size_t>(replica)]; node.dropped > 0) {
    const TrackedRequest& first = node.first_dropped;
    waits.add(
        fmt::format("{} of its requests were dropped, the first in cycle {} because {}; it was for "
                    "{}: {}",
                    node.dropped, first.ended, first.dropped_because,
                    name_of_node(first.to, replicas()), describe(first)));
    waits.are_outside_the_core = true;
  }
}

void Investigator::list_memory(int replica, Waits& waits) const {
  const Node& node = nodes_[static_cast<std::size_t>(replica)];
  std::vector<std::uint64_t> shown(node.polled.begin(), node.polled.end());
  shown.resize(std::min(shown.size(), kAddressesShown));
  const std::size_t others = node.polled.size() - shown.size();
  waits.add(shown.empty() ? "it no longer reads its memory"
                          : fmt::format("it polls {:#x}{}", fmt::join(shown, ", "),
                                        others > 0 ? fmt::format(" and {} more", others) : ""));
  if (node.landings.empty()) waits.add("no write has landed here");
  for (const auto& [write, read_since] : node.landings) {
    waits.add(fmt::format("in cycle {}, from replica {}, landed{}: {}", write.ended, write.from,
                          read_since ? "" : " and was NEVER READ", describe(write)));
  }
}

bool Investigator::is_faulty(int node) const {
  return node >= 0 && has_bit(faulty_.replicas | faulty_.memory_nodes << replicas(), node);
}

std::string Investigator::describe(const TrackedRequest& request) const {
  const std::string message =
      design_->describe_message(request.first_beat.bytes, request.meta.raddr);
  return message.empty() ? request.describe()
                         : fmt::format("{} at {:#x}", message, request.meta.raddr);
}

}  // namespace ubft
