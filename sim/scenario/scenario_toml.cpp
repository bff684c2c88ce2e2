#include <fmt/format.h>

#include <algorithm>

#include "models/base/toml_table.hpp"
#include "sim/scenario/scenario.hpp"

namespace ubft {
namespace {

class Writer {
 public:
  explicit Writer(Clock clock) : clock_(clock) {}

  void write(const Scenario& scenario) {
    const ClusterOptions& cluster = scenario.cluster;
    key("replicas", cluster.replicas);
    key("seed", cluster.seed);
    key("first_k", cluster.first_k);
    cycles("max_time", scenario.max_time);
    cycles("progress_timeout", cluster.progress_timeout.value_or(kNever));
    cycles("quiet_period", scenario.quiet_period.value_or(kNever));
    std::vector<std::string> needs(scenario.needs.size());
    std::ranges::transform(scenario.needs, needs.begin(), toml_string);
    if (!needs.empty()) list("needs", needs);
    text_ += cluster.profile.to_toml();
    for (const Load& load : scenario.loads) write(load);
    write(scenario.proposals);
    for (const Stall& stall : cluster.stalls) write(stall);
    for (const LinkFault& fault : cluster.faults) write(fault);
    for (const Waiver& waiver : cluster.waivers) {
      text_ += "\n[[waive]]\n";
      key("check", toml_string(waiver.check));
      key("reason", toml_string(waiver.reason));
    }
    write(scenario.expect);
  }

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  void write(const Load& load) {
    text_ += "\n[[load]]\n";
    key("replica", load.replica);
    if (load.values.empty()) {
      key("count", load.count);
    } else {
      list("values", load.values);
    }
    key("in_flight", load.in_flight);
    key("group", load.group);
    cycles("at", load.at);
  }

  void write(std::span<const ScheduledProposal> proposals) {
    while (!proposals.empty()) {
      const ScheduledProposal first = proposals.front();
      std::vector<std::uint32_t> values;
      for (const auto& [replica, at, proposal] : proposals) {
        if (replica != first.replica || at != first.at || proposal.group != first.proposal.group)
          break;
        values.push_back(proposal.value);
      }
      proposals = proposals.subspan(values.size());
      text_ += "\n[[propose]]\n";
      key("replica", first.replica);
      list("values", values);
      if (first.proposal.group != 0) key("group", first.proposal.group);
      cycles("at", first.at);
    }
  }

  void write(const Stall& stall) {
    text_ += "\n[[stall]]\n";
    key("replica", stall.replica);
    if (stall.port) key("port", toml_string(name_of(*stall.port)));
    key("probability", stall.rule.probability);
    if (!stall.rule.pattern.empty()) key("pattern", toml_string(stall.rule.pattern));
    if (stall.rule.wait_for_valid) key("wait_for_valid", true);
    cycles("at", stall.rule.at);
    cycles("until", stall.rule.until);
  }

  void write(const LinkFault& fault) {
    text_ += "\n[[fault]]\n";
    key("kind", toml_string(LinkFault::kKindNames.at(static_cast<std::size_t>(fault.kind))));
    if (fault.kind == LinkFault::Kind::kPartition) {
      std::vector<int> isolated;
      for (int node = 0; fault.isolate >> node != 0; ++node) {
        if ((fault.isolate >> node & 1) != 0) isolated.push_back(node);
      }
      list("isolate", isolated);
    } else if (fault.kind == LinkFault::Kind::kDelay) {
      key("delay", toml_time(fault.delay));
      key("jitter", toml_time(fault.jitter));
    } else {
      key("probability", fault.probability);
    }
    key("replica", fault.node);
    key("from", fault.from);
    key("to", fault.to);
    key("at", toml_time(fault.at));
    if (fault.until != kNever) key("until", toml_time(fault.until));
  }

  void write(const Expectations& expect) {
    if (!expect.order && !expect.decisions && !expect.max_latency_p99 &&
        !expect.min_decisions_per_s)
      return;
    text_ += "\n[expect]\n";
    if (expect.order) list("order", *expect.order);
    key("decisions", expect.decisions);
    cycles("max_latency_p99", expect.max_latency_p99.value_or(kNever));
    key("min_decisions_per_s", expect.min_decisions_per_s);
  }

  template <typename Value>
  void key(std::string_view name, const Value& value) {
    text_ += fmt::format("{} = {}\n", name, value);
  }

  template <typename Value>
  void key(std::string_view name, const std::optional<Value>& value) {
    if (value) key(name, *value);
  }

  template <typename Value>
  void list(std::string_view name, const std::vector<Value>& values) {
    key(name, fmt::format("[{}]", fmt::join(values, ", ")));
  }

  /// A default can add up to more than a file may say, and more than any run lasts.
  void cycles(std::string_view name, Cycle value) {
    if (value != kNever) key(name, std::min(value, clock_.cycles_in(kLongestTime)));
  }

  Clock clock_;
  std::string text_;
};

}  // namespace

std::string Scenario::to_toml() const {
  Writer writer(cluster.profile.clock);
  writer.write(*this);
  return writer.text();
}

}  // namespace ubft
