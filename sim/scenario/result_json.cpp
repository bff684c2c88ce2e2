#include "sim/scenario/failures_json.hpp"
#include "sim/scenario/result.hpp"
#include "sim/scenario/scenario.hpp"

namespace ubft {
namespace {

Json json_of_ports(const PortSummary& summary) {
  Json ports = Json::array();
  for (const PortCycles& it : summary.ports) {
    ports.push_back({{"replica", it.replica},
                     {"port", it.port},
                     {"transfer", it.transfer},
                     {"stall", it.stall},
                     {"starve", it.starve},
                     {"idle", it.idle}});
  }
  return ports;
}

Json json_of_events(const std::vector<RunEvent>& events) {
  Json list = Json::array();
  for (const RunEvent& event : events) {
    Json& it = list.emplace_back(Json{{"cycle", event.cycle}, {"kind", event.name()}});
    if (event.replica) it["replica"] = *event.replica;
    if (event.cycles > 0) it["cycles"] = event.cycles;
    it["text"] = event.text;
  }
  return list;
}

}  // namespace

std::string to_json(const Scenario& scenario, const Result& result) {
  Json waivers = Json::array();
  for (const auto& [waiver, times_broken] : result.waived) {
    waivers.push_back(
        {{"check", waiver.check}, {"reason", waiver.reason}, {"times_broken", times_broken}});
  }
  Json not_checked = Json::array();
  for (const auto& [check, reason] : result.not_checked)
    not_checked.push_back({{"check", check}, {"reason", reason}});
  const auto latency = [&](double Latency::*figure) {
    return result.latency_us ? Json(*result.latency_us.*figure) : Json();
  };
  const char* verdict = result.passed() ? "pass" : "fail";
  Json json{{"format", Result::kFormat},
            {"result", result.skipped ? "skip" : verdict},
            {"skipped_because", result.skipped ? Json(*result.skipped) : Json()},
            {"scenario", scenario.name},
            {"replicas", scenario.cluster.replicas},
            {"profile", scenario.cluster.profile.name},
            {"seed", result.seed},
            {"cycles", result.cycles},
            {"skipped_cycles", result.skipped_cycles},
            {"digest", result.digest},
            {"decisions", result.decisions},
            {"fast_decisions", result.fast_decisions},
            {"slow_decisions", result.slow_decisions},
            {"views", result.views},
            {"decisions_per_s", result.decisions_per_s},
            {"latency_us",
             {{"min", latency(&Latency::min)},
              {"p50", latency(&Latency::p50)},
              {"p99", latency(&Latency::p99)},
              {"max", latency(&Latency::max)}}},
            {"network",
             {{"packets", result.network.packets},
              {"lost", result.network.lost},
              {"retransmitted", result.network.retransmitted},
              {"queue_pair_errors", result.network.queue_pair_errors}}},
            {"rdma",
             {{"writes", result.network.writes},
              {"reads", result.network.reads},
              {"bytes", result.network.bytes},
              {"gbit_s", result.network.gbit_s()}}},
            {"events", json_of_events(result.events)},
            {"failures", json_of(result.failures)},
            {"warnings", result.warnings},
            {"not_checked", not_checked},
            {"waivers", waivers},
            {"wall_s", result.wall_s},
            {"version", UBFT_VERSION},
            {"rtl_hash", result.rtl_hash}};
  if (result.events_left_out > 0) json["events_left_out"] = result.events_left_out;
  if (result.replicas_done) json["replicas_done"] = *result.replicas_done;
  if (result.ports) {
    json["bottleneck"] = result.ports->bottleneck;
    json["ports"] = json_of_ports(*result.ports);
  }
  for (const auto& [fault, arrived] : result.lies) {
    json["lies"].push_back({{"kind", faults::row_of(fault.kind).name},
                            {"replica", fault.node},
                            {"message", fault.message.empty() ? Json() : Json(fault.message)},
                            {"arrived", arrived}});
  }
  if (!result.reached.empty()) json["reached"] = result.reached;
  if (!result.explanation.empty()) json["explanation"] = result.explanation;
  if (!result.bundle.empty()) json["bundle"] = result.bundle.string();
  return to_line(json, 2);
}

}  // namespace ubft
