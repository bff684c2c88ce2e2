#include "sim/scenario/result.hpp"
#include "sim/scenario/scenario.hpp"
#include "sim/trace/json.hpp"

namespace ubft {

std::string to_json(const Scenario& scenario, const Result& result) {
  Json failures = Json::array();
  for (const Failure& failure : result.failures) {
    Json& entry = failures.emplace_back(Json{{"check", failure.check}, {"cycle", failure.cycle}});
    if (failure.replica) entry["replica"] = *failure.replica;
    if (!failure.port.empty()) entry["port"] = failure.port;
    entry["message"] = failure.message;
  }
  Json waivers = Json::array();
  for (const auto& [waiver, times_broken] : result.waived) {
    waivers.push_back(
        {{"check", waiver.check}, {"reason", waiver.reason}, {"times_broken", times_broken}});
  }
  const auto latency = [&](double Latency::*figure) {
    return result.latency_us ? Json(*result.latency_us.*figure) : Json();
  };
  const char* verdict = result.passed() ? "pass" : "fail";
  return to_line({{"format", Result::kFormat},
                  {"result", result.skipped ? "skip" : verdict},
                  {"skipped_because", result.skipped ? Json(*result.skipped) : Json()},
                  {"scenario", scenario.name},
                  {"replicas", scenario.cluster.replicas},
                  {"profile", scenario.cluster.profile.name},
                  {"seed", result.seed},
                  {"cycles", result.cycles},
                  {"digest", result.digest},
                  {"decisions", result.decisions},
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
                  {"failures", failures},
                  {"waivers", waivers},
                  {"wall_s", result.wall_s},
                  {"version", UBFT_VERSION},
                  {"rtl_hash", result.rtl_hash}},
                 2);
}

}  // namespace ubft
