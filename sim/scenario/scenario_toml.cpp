#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>
#include <utility>

#include "models/base/toml_table.hpp"
#include "sim/scenario/scenario.hpp"
#include "sim/scenario/scenario_faults.hpp"

namespace ubft {
namespace {

class Writer {
 public:
  Writer(Clock clock, std::filesystem::path folder) : clock_(clock), folder_(std::move(folder)) {}

  void write(const Scenario& scenario) {
    const ClusterOptions& cluster = scenario.cluster;
    key("replicas", cluster.replicas);
    key("seed", cluster.seed);
    key("first_k", cluster.first_k);
    cycles("max_time", scenario.max_time);
    cycles("progress_timeout", cluster.progress_timeout.value_or(kNever));
    cycles("quiet_period", scenario.quiet_period.value_or(kNever));
    cycles("run_for", scenario.run_for.value_or(kNever));
    if (cluster.power_up != PowerUp::kRandom)
      key("power_up", toml_string(kPowerUpNames.at(static_cast<std::size_t>(cluster.power_up))));
    std::vector<std::string> needs(scenario.needs.size());
    std::ranges::transform(scenario.needs, needs.begin(), toml_string);
    if (!needs.empty()) list("needs", needs);
    if (cluster.more_than_f) key("more_than_f", true);
    text_ += cluster.profile.to_toml();
    write(cluster.core);
    write(cluster.signer);
    write(cluster.axi);
    write(cluster.arguments);
    for (const MemoryBlock& block : cluster.memory) write("memory", block);
    for (const Load& load : scenario.loads) write(load);
    write(scenario.proposals);
    for (const Stall& stall : cluster.stalls) write(stall);
    for (const LinkFault& fault : cluster.faults) write(fault);
    for (const NodeFault& fault : cluster.node_faults) write(fault);
    for (const Waiver& waiver : cluster.waivers) {
      text_ += "\n[[waive]]\n";
      key("check", toml_string(waiver.check));
      key("reason", toml_string(waiver.reason));
    }
    for (const MemoryBlock& block : scenario.saves) write("save", block);
    write(scenario.expect);
    for (const MemoryBlock& block : scenario.expect.memory) write("expect.memory", block);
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
      nodes("isolate", fault.isolate);
    } else if (fault.kind == LinkFault::Kind::kDelay) {
      key("delay", toml_time(fault.delay));
      key("jitter", toml_time(fault.jitter));
    } else {
      key("probability", fault.probability);
    }
    key("replica", fault.node);
    key("from", fault.from);
    key("to", fault.to);
    span(fault.at, fault.until);
  }

  void write(const NodeFault& fault) {
    text_ += "\n[[fault]]\n";
    key("kind", toml_string(NodeFault::kKindNames.at(static_cast<std::size_t>(fault.kind))));
    key(fault.on_memory_node ? "memory_node" : "replica", fault.node);
    for (const std::string_view name : keys_of(fault.kind)) {
      if (name == "probability") {
        key(name, fault.probability);
      } else if (name == "delay") {
        key(name, toml_time(fault.delay));
      } else if (name == "change") {
        key(name, toml_string(NodeFault::kChangeNames.at(static_cast<std::size_t>(fault.change))));
      } else if (name == "message" || name == "field") {
        const std::string& value = name == "message" ? fault.message : fault.field;
        if (!value.empty()) key(name, toml_string(value));
      } else if (name != "memory_node" && fault.peers != NodeFault().peers) {
        nodes(name, fault.peers);
      }
    }
    span(fault.at, fault.until);
  }

  void write(const HostSettings& settings) {
    const auto is_set = [&](const HostSetting& it) { return (settings.*it.value).has_value(); };
    if (std::ranges::any_of(kHostSettings, is_set)) text_ += "\n[core]\n";
    for (const HostSetting& it : kHostSettings) key(it.name, settings.*it.value);
  }

  void write(const SignerOptions& signer) {
    text_ += "\n[signer]\n";
    key("sign", toml_time(signer.sign));
    key("verify", toml_time(signer.verify));
    key("interval", signer.interval);
    key("hash", signer.hash);
  }

  void write(const AxiHabits& habits) {
    if (habits != AxiHabits()) text_ += "\n[axi]\n";
    for (const auto& [name, member] : kAxiHabits) {
      if (habits.*member) key(name, true);
    }
  }

  void write(const std::vector<Argument>& arguments) {
    if (!arguments.empty()) text_ += "\n[arguments]\n";
    for (const auto& [name, value, place] : arguments) {
      const std::string numbers = fmt::format("{:#x}", fmt::join(value.numbers, ", "));
      key(toml_string(name), value.numbers.size() == 1 ? numbers : '[' + numbers + ']');
    }
  }

  void write(std::string_view table, const MemoryBlock& block) {
    text_ += fmt::format("\n[[{}]]\n", table);
    key("replica", block.replica);
    if (!block.base.empty()) key("address", toml_string(block.base));
    key(block.base.empty() ? "address" : "offset", fmt::format("{:#x}", block.address));
    if (block.size > 0) key("size", block.size);
    if (!block.words.empty()) list("words", block.words);
    if (block.file.empty()) return;
    const std::filesystem::path file = std::filesystem::absolute(block.file);
    key("file",
        toml_string(folder_.empty()
                        ? file.string()
                        : file.lexically_proximate(std::filesystem::absolute(folder_)).string()));
  }

  void span(Picoseconds at, Picoseconds until) {
    key("at", toml_time(at));
    if (until != kNever) key("until", toml_time(until));
  }

  void nodes(std::string_view name, std::uint32_t set) {
    std::vector<int> listed;
    for (; set != 0; set &= set - 1) listed.push_back(std::countr_zero(set));
    list(name, listed);
  }

  void write(const Expectations& expect) {
    if (!expect.order && !expect.decisions && !expect.max_latency_p99 &&
        !expect.min_decisions_per_s && !expect.max_slow_decisions)
      return;
    text_ += "\n[expect]\n";
    if (expect.order) list("order", *expect.order);
    key("decisions", expect.decisions);
    cycles("max_latency_p99", expect.max_latency_p99.value_or(kNever));
    key("min_decisions_per_s", expect.min_decisions_per_s);
    key("max_slow_decisions", expect.max_slow_decisions);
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
  std::filesystem::path folder_;
  std::string text_;
};

}  // namespace

std::string Scenario::to_toml(const std::filesystem::path& folder) const {
  Writer writer(cluster.profile.clock, folder);
  writer.write(*this);
  return writer.text();
}

std::string Scenario::to_brief_toml() const {
  const Scenario plain{.cluster = {.profile = Profile::load(cluster.profile.bundled_name())}};
  const std::string implied =
      plain.to_toml() + fmt::format("at = 0\nat = {}\ngroup = 0\nin_flight = 1\n", toml_time(0));

  std::string brief;
  std::string heading;  // held back until its table shows a key
  std::istringstream lines(to_toml());
  for (std::string line; std::getline(lines, line);) {
    const bool stays = line.starts_with("replicas") || line.starts_with("profile");
    if (line.starts_with('[')) {
      heading = '\n' + line + '\n';
    } else if (!line.empty() && (stays || implied.find('\n' + line + '\n') == std::string::npos)) {
      brief += std::exchange(heading, {}) + line + '\n';
    }
  }
  return brief;
}

}  // namespace ubft
