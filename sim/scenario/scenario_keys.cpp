// To add a key, add a row here and a member to hold its value.
#include "sim/scenario/scenario_keys.hpp"

#include <algorithm>
#include <bit>

#include "sim/cluster/cluster.hpp"
#include "sim/kernel/description.hpp"

namespace ubft {
namespace {

constexpr std::uint64_t kMostProposals = 1'000'000'000;
constexpr std::uint64_t kMostDecisions = kMostProposals * Keys::kMostTables;
constexpr std::uint64_t kMostInFlight = 1'000'000;
constexpr std::size_t kMostProposeTables = 100'000;

/// A [[propose]] table.
struct Burst {
  int replica = 0;
  std::vector<std::uint32_t> values;
  std::uint32_t group = 0;
  Cycle at = 0;
};

std::vector<Burst> bursts_of(const std::vector<ScheduledProposal>& proposals) {
  std::vector<Burst> bursts;
  for (const auto& [replica, at, proposal] : proposals) {
    if (bursts.empty() || bursts.back().replica != replica || bursts.back().at != at ||
        bursts.back().group != proposal.group)
      bursts.push_back({replica, {}, proposal.group, at});
    bursts.back().values.push_back(proposal.value);
  }
  return bursts;
}

std::vector<ScheduledProposal> proposals_of(const std::vector<Burst>& bursts) {
  std::vector<ScheduledProposal> proposals;
  for (const auto& [replica, values, group, at] : bursts) {
    for (const std::uint32_t value : values) proposals.push_back({replica, at, {value, group}});
  }
  std::ranges::stable_sort(proposals, {}, &ScheduledProposal::at);
  return proposals;
}

void load_keys(Keys& keys, Load& load, const ClusterOptions& cluster) {
  keys("replica", load.replica, as_replica(cluster.replicas), Keys::kRequired);
  keys.check([](const TomlTable& table) {
    if (table.has("values") == table.has("count"))
      table.refuse("count", "a [[load]] needs `values` or `count`, and not both");
  });
  keys("values", load.values, as_words(), Keys::kQuietIfZero);
  if (load.values.empty()) keys("count", load.count, as_integer(0, kMostProposals));
  keys("in_flight", load.in_flight, as_integer(1, kMostInFlight));
  keys("group", load.group, as_word());
  keys("at", load.at, as_cycles(cluster.profile.clock));
  keys("pattern", load.pattern, as_choice(kProposalPatternNames), Keys::kQuietIfZero);
  keys.check([](const TomlTable& table) {
    if (table.has("values") && table.has("pattern"))
      table.refuse("pattern", "`pattern` says how values are drawn, so it needs `count`");
  });
  keys.refuse_if(chooses_the_group(load.pattern) && load.group != 0, "group",
                 "this `pattern` chooses each proposal's group itself");
}

void burst_keys(Keys& keys, Burst& burst, const ClusterOptions& cluster) {
  keys("replica", burst.replica, as_replica(cluster.replicas), Keys::kRequired);
  keys("values", burst.values, as_words(), Keys::kRequired);
  keys("group", burst.group, as_word(), Keys::kQuietIfZero);
  keys("at", burst.at, as_cycles(cluster.profile.clock));
}

void stall_keys(Keys& keys, Stall& stall, const ClusterOptions& cluster) {
  StallRule& rule = stall.rule;
  keys.check([](const TomlTable& table) {
    if (!table.has("probability") && !table.has("pattern") && !table.has("wait_for_valid"))
      table.refuse("probability", "a [[stall]] needs `probability`, `pattern` or `wait_for_valid`");
  });
  keys("replica", stall.replica, as_replica(cluster.replicas));
  keys("port", stall.port, as_choice(kPortNames));
  keys("probability", rule.probability, as_number(0, 1));
  keys("pattern", rule.pattern, as_text(), Keys::kQuietIfZero);
  keys.refuse_if(rule.pattern.find_first_not_of("01") != std::string::npos, "pattern",
                 "`pattern` takes a 1 for each stalled cycle and a 0 for each other");
  keys("wait_for_valid", rule.wait_for_valid, as_flag(), Keys::kQuietIfZero);
  keys("at", rule.at, as_cycles(cluster.profile.clock));
  keys("until", rule.until, as_cycles(cluster.profile.clock));
  keys.refuse_if(rule.until <= rule.at, "until", "`until` must be later than `at`");
}

void core_keys(Keys& keys, HostSettings& settings, Clock clock) {
  for (const auto& [name, member, is_time, min, max, hangs_if_short] : kHostSettings) {
    std::optional<std::uint64_t>& value = settings.*member;
    keys(name, value, is_time ? as_cycles(clock) : as_integer(min, max));
    keys.refuse_if(value && (value < min || value > max), name,
                   fmt::format("`{}` must be from {} to {} cycles", name, min, max));
    keys.refuse_if(value && !is_time && !std::has_single_bit(*value), name,
                   fmt::format("`{}` must be a power of two", name));
  }
}

void signer_keys(Keys& keys, SignerOptions& signer, Clock clock) {
  keys("sign", signer.sign, as_time(clock));
  keys("verify", signer.verify, as_time(clock));
  keys("interval", signer.interval, as_cycles(clock));
  keys("hash", signer.hash, as_cycles(clock));
}

void axi_keys(Keys& keys, AxiHabits& habits) {
  for (const auto& [name, member] : kAxiHabits)
    keys(name, habits.*member, as_flag(), Keys::kQuietIfZero);
}

void expect_keys(Keys& keys, Expectations& expect, const ClusterOptions& cluster,
                 const std::filesystem::path& folder) {
  keys("order", expect.order, as_words());
  keys("decisions", expect.decisions, as_integer(0, kMostDecisions));
  keys("max_latency_p99", expect.max_latency_p99, as_cycles(cluster.profile.clock));
  keys("max_latency", expect.max_latency, as_cycles(cluster.profile.clock));
  keys("max_views", expect.max_views, as_word());
  keys("min_decisions_per_s", expect.min_decisions_per_s, as_number(0, 1e12));
  keys("max_slow_decisions", expect.max_slow_decisions, as_integer(0, kMostDecisions));
  keys("min_slow_decisions", expect.min_slow_decisions, as_integer(1, kMostDecisions));
  keys("min_lies", expect.min_lies, as_integer(1, kMostDecisions));
  keys.refuse_if(expect.min_lies && std::ranges::none_of(cluster.node_faults, &NodeFault::lies),
                 "min_lies", "`min_lies` needs a fault that lies");
  keys.tables("memory", expect.memory, block_keys(BlockUse::kCompare, cluster.replicas, folder));
}

Profile read_profile(const TomlTable& file, const std::filesystem::path& folder) {
  const std::string name = file.text("profile").value_or(std::string(Profile::kDefault));
  Profile profile = file.at("profile", [&] { return Profile::load(name, folder); });
  if (const auto overrides = file.table("roce")) profile.override_with(*overrides);
  return profile;
}

KeyFormat<std::vector<std::string>> as_features() {
  return {read_features, [](const std::vector<std::string>& features) {
            std::string text;
            for (const std::string& it : features)
              text += (text.empty() ? "" : ", ") + toml_string(it);
            return '[' + text + ']';
          }};
}

std::string arguments_table(const std::vector<Argument>& arguments) {
  std::string text = arguments.empty() ? "" : "\n[arguments]\n";
  for (const auto& [name, value, place] : arguments) {
    std::string numbers;
    for (const std::uint64_t it : value.numbers)
      numbers += fmt::format("{}{:#x}", numbers.empty() ? "" : ", ", it);
    text += fmt::format("{} = {}\n", toml_string(name),
                        value.numbers.size() == 1 ? numbers : '[' + numbers + ']');
  }
  return text;
}

std::string waiver_tables(const std::vector<Waiver>& waivers) {
  std::string text;
  for (const auto& [check, reason] : waivers) {
    text += fmt::format("\n[[waive]]\ncheck = {}\nreason = {}\n", toml_string(check),
                        toml_string(reason));
  }
  return text;
}

}  // namespace

void scenario_keys(Keys& keys, Scenario& scenario, const std::filesystem::path& folder) {
  ClusterOptions& cluster = scenario.cluster;
  // These two come first, since later rows need the size and the clock.
  keys("replicas", cluster.replicas, as_integer(1, kMostReplicas));
  keys.by_hand(
      {"profile", "roce"},
      [&](const TomlTable& file) { cluster.profile = read_profile(file, folder); },
      [&] { return cluster.profile.to_toml(); });
  const Clock clock = cluster.profile.clock;

  keys("seed", cluster.seed, as_integer(0, Scenario::kLargestSeed));
  keys("first_k", cluster.first_k, as_word());
  keys("max_time", scenario.max_time, as_length(clock));
  keys("progress_timeout", cluster.progress_timeout, as_length(clock));
  keys("starvation_timeout", cluster.starvation_timeout, as_length(clock));
  keys("quiet_period", scenario.quiet_period, as_cycles(clock));
  keys("run_for", scenario.run_for, as_length(clock));
  keys.refuse_if(scenario.run_for.value_or(kNever) <= Cluster::kResetCycles, "run_for",
                 fmt::format("`run_for` must be longer than reset, which is {} cycles",
                             Cluster::kResetCycles));
  keys.refuse_if(scenario.run_for && scenario.max_time != kNever, "max_time",
                 "`max_time` bounds a run that ends by itself, and not one with `run_for`");
  if (!keys.is_writing() || cluster.power_up != PowerUp::kRandom)
    keys("power_up", cluster.power_up, as_choice(kPowerUpNames));
  keys("needs", scenario.needs, as_features(), Keys::kQuietIfZero);
  keys("more_than_f", cluster.more_than_f, as_flag(), Keys::kQuietIfZero);

  keys.table("core", [&](Keys& inner) { core_keys(inner, cluster.core, clock); });
  keys.table("signer", [&](Keys& inner) { signer_keys(inner, cluster.signer, clock); });
  keys.table("axi", [&](Keys& inner) { axi_keys(inner, cluster.axi); });
  keys.by_hand(
      {"arguments"},
      [&](const TomlTable& file) { cluster.arguments = read_arguments(file, cluster.replicas); },
      [&] { return arguments_table(cluster.arguments); });
  keys.tables("memory", cluster.memory, block_keys(BlockUse::kLoad, cluster.replicas, folder));
  keys.tables("load", scenario.loads,
              [&](Keys& inner, Load& it) { load_keys(inner, it, cluster); });
  std::vector<Burst> bursts = bursts_of(scenario.proposals);
  keys.tables(
      "propose", bursts, [&](Keys& inner, Burst& it) { burst_keys(inner, it, cluster); },
      kMostProposeTables);
  scenario.proposals = proposals_of(bursts);
  keys.tables("stall", cluster.stalls,
              [&](Keys& inner, Stall& it) { stall_keys(inner, it, cluster); });
  fault_keys(keys, cluster);
  keys.by_hand(
      {"waive"}, [&](const TomlTable& file) { cluster.waivers = read_waivers(file); },
      [&] { return waiver_tables(cluster.waivers); });
  keys.tables("save", scenario.saves, block_keys(BlockUse::kSave, cluster.replicas, folder));
  keys.table("expect", [&](Keys& inner) { expect_keys(inner, scenario.expect, cluster, folder); });
}

}  // namespace ubft
