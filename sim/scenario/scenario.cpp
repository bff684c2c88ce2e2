#include "sim/scenario/scenario.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "models/base/files.hpp"
#include "models/base/toml_table.hpp"
#include "sim/cluster/cluster.hpp"
#include "sim/cluster/defaults.hpp"
#include "sim/core/description.hpp"
#include "sim/scenario/scenario_faults.hpp"
#include "sim/scenario/scenario_host.hpp"

namespace ubft {

std::span<const BundledFile> bundled_scenarios();  // generated from sim/scenario/default.toml

namespace {

constexpr std::uint32_t kLargestWord = std::numeric_limits<std::uint32_t>::max();
constexpr std::uint64_t kMostProposals = 1'000'000'000;
constexpr std::uint64_t kMostInFlight = 1'000'000;
constexpr std::size_t kMostTables = 256;
constexpr std::size_t kMostProposeTables = 100'000;
constexpr Picoseconds kQuietPeriod = 20 * kMicrosecond;

std::optional<Cycle> read_length(const TomlTable& table, std::string_view key, Clock clock) {
  const std::optional<Cycle> cycles = table.cycles(key, clock);
  if (cycles == 0) table.refuse(key, fmt::format("`{}` must be at least one cycle", key));
  return cycles;
}

Load read_load(const TomlTable& table, const ClusterOptions& cluster) {
  table.allow_only({"replica", "values", "count", "in_flight", "group", "at"});
  table.require("replica");
  if (table.has("values") == table.has("count")) {
    table.refuse("count", "a [[load]] needs `values` or `count`, and not both");
  }
  Load load;
  assign(load.replica, read_replica(table, cluster));
  assign(load.values, table.integers("values", kLargestWord));
  assign(load.count, table.integer("count", 0, kMostProposals));
  assign(load.in_flight, table.integer("in_flight", 1, kMostInFlight));
  assign(load.group, table.integer("group", 0, kLargestWord));
  assign(load.at, table.cycles("at", cluster.profile.clock));
  return load;
}

void read_proposals(const TomlTable& table, Scenario& scenario) {
  table.allow_only({"replica", "values", "group", "at"});
  table.require("replica");
  table.require("values");
  ScheduledProposal next;
  assign(next.replica, read_replica(table, scenario.cluster));
  assign(next.at, table.cycles("at", scenario.cluster.profile.clock));
  assign(next.proposal.group, table.integer("group", 0, kLargestWord));
  const std::vector<std::uint32_t> values = *table.integers("values", kLargestWord);
  for (const std::uint32_t value : values) {
    next.proposal.value = value;
    scenario.proposals.push_back(next);
  }
}

Stall read_stall(const TomlTable& table, const ClusterOptions& cluster) {
  table.allow_only({"replica", "port", "probability", "pattern", "wait_for_valid", "at", "until"});
  if (!table.has("probability") && !table.has("pattern") && !table.has("wait_for_valid")) {
    table.refuse("probability", "a [[stall]] needs `probability`, `pattern` or `wait_for_valid`");
  }
  Stall stall{.replica = read_replica(table, cluster)};
  if (const auto port = table.choice("port", {kPortNames.begin(), kPortNames.end()})) {
    stall.port = static_cast<Port>(*port);
  }
  StallRule& rule = stall.rule;
  assign(rule.probability, table.number("probability", 0, 1));
  assign(rule.wait_for_valid, table.flag("wait_for_valid"));
  assign(rule.pattern, table.text("pattern"));
  if (rule.pattern.find_first_not_of("01") != std::string::npos) {
    table.refuse("pattern", "`pattern` takes a 1 for each stalled cycle and a 0 for each other");
  }
  assign(rule.at, table.cycles("at", cluster.profile.clock));
  assign(rule.until, table.cycles("until", cluster.profile.clock));
  if (rule.until <= rule.at) table.refuse("until", "`until` must be later than `at`");
  return stall;
}

HostSettings read_host_settings(const TomlTable& table, Clock clock) {
  HostSettings settings;
  std::vector<std::string_view> keys;
  for (const auto& [name, member, is_time, min, max] : kHostSettings) {
    keys.push_back(name);
    const std::optional<std::uint64_t> value =
        is_time ? table.cycles(name, clock) : table.integer(name, min, max);
    if (value && (value < min || value > max))
      table.refuse(name, fmt::format("`{}` must be from {} to {} cycles", name, min, max));
    if (value && !is_time && !std::has_single_bit(*value))
      table.refuse(name, fmt::format("`{}` must be a power of two", name));
    settings.*member = value;
  }
  table.allow_only(keys);
  return settings;
}

SignerOptions read_signer(const TomlTable& table, Clock clock) {
  table.allow_only({"sign", "verify", "interval", "hash"});
  SignerOptions signer;
  assign(signer.sign, table.time("sign", clock));
  assign(signer.verify, table.time("verify", clock));
  assign(signer.interval, table.cycles("interval", clock));
  assign(signer.hash, table.cycles("hash", clock));
  return signer;
}

AxiHabits read_habits(const TomlTable& table) {
  AxiHabits habits;
  std::vector<std::string_view> keys;
  for (const auto& [name, member] : kAxiHabits) {
    keys.push_back(name);
    assign(habits.*member, table.flag(name));
  }
  table.allow_only(keys);
  return habits;
}

Expectations read_expectations(const TomlTable& table, Clock clock) {
  table.allow_only({"order", "decisions", "max_latency_p99", "min_decisions_per_s",
                    "max_slow_decisions", "memory"});
  return {
      .order = table.integers("order", kLargestWord),
      .decisions = table.integer("decisions", 0, kMostProposals * kMostTables),
      .max_latency_p99 = table.cycles("max_latency_p99", clock),
      .min_decisions_per_s = table.number("min_decisions_per_s", 0, 1e12),
      .max_slow_decisions = table.integer("max_slow_decisions", 0, kMostProposals * kMostTables)};
}

Profile read_profile(const TomlTable& file, const std::filesystem::path& folder) {
  const std::string name = file.text("profile").value_or(std::string(Profile::kDefault));
  Profile profile = file.at("profile", [&] { return Profile::load(name, folder); });
  if (const auto overrides = file.table("roce")) profile.override_with(*overrides);
  return profile;
}

Scenario read_scenario(const TomlTable& file, const std::filesystem::path& path) {
  file.allow_only({"replicas",         "profile",      "seed",   "first_k", "max_time",
                   "progress_timeout", "quiet_period", "needs",  "roce",    "load",
                   "propose",          "stall",        "fault",  "waive",   "expect",
                   "more_than_f",      "core",         "signer", "run_for", "power_up",
                   "arguments",        "axi",          "memory", "save"});
  Scenario scenario{.name = path.string(),
                    .cluster = {.replicas = static_cast<int>(
                                    file.integer("replicas", 1, kMostReplicas).value_or(3)),
                                .profile = read_profile(file, path.parent_path()),
                                .keep_history = false},
                    .size_place = file.place_of("replicas")};
  ClusterOptions& cluster = scenario.cluster;
  const Clock clock = cluster.profile.clock;
  assign(cluster.seed, file.integer("seed", 0, Scenario::kLargestSeed));
  cluster.first_k = file.integer("first_k", 0, kLargestWord);
  assign(scenario.max_time, read_length(file, "max_time", clock));
  cluster.progress_timeout = read_length(file, "progress_timeout", clock);
  scenario.quiet_period = file.cycles("quiet_period", clock);
  scenario.run_for = read_length(file, "run_for", clock);
  if (scenario.run_for.value_or(kNever) <= Cluster::kResetCycles) {
    file.refuse("run_for", fmt::format("`run_for` must be longer than reset, which is {} cycles",
                                       Cluster::kResetCycles));
  }
  if (scenario.run_for && file.has("max_time"))
    file.refuse("max_time",
                "`max_time` bounds a run that ends by itself, and not one with `run_for`");
  assign(cluster.power_up, file.choice("power_up", {kPowerUpNames.begin(), kPowerUpNames.end()}));

  for (const TomlTable& table : file.tables("load", kMostTables)) {
    scenario.loads.push_back(read_load(table, cluster));
  }
  for (const TomlTable& table : file.tables("propose", kMostProposeTables)) {
    read_proposals(table, scenario);
  }
  std::ranges::stable_sort(scenario.proposals, {}, &ScheduledProposal::at);
  for (const TomlTable& table : file.tables("stall", kMostTables)) {
    cluster.stalls.push_back(read_stall(table, cluster));
  }
  assign(cluster.more_than_f, file.flag("more_than_f"));
  for (const TomlTable& table : file.tables("fault", kMostTables)) read_fault(table, cluster);
  if (const auto table = file.table("core")) cluster.core = read_host_settings(*table, clock);
  if (const auto table = file.table("signer")) cluster.signer = read_signer(*table, clock);
  cluster.waivers = read_waivers(file);
  scenario.needs = read_features(file, "needs");
  if (const auto table = file.table("expect")) scenario.expect = read_expectations(*table, clock);
  if (const auto table = file.table("axi")) cluster.axi = read_habits(*table);
  cluster.arguments = read_arguments(file, cluster.replicas);
  read_memory_blocks(file, path.parent_path(), scenario);
  return scenario;
}

}  // namespace

Scenario Scenario::read(const std::filesystem::path& file) {
  return read_scenario(TomlTable::read(file), file);
}

Scenario Scenario::parse(std::string_view text, const std::string& name) {
  return read_scenario(TomlTable::parse(text, name), name);
}

Scenario Scenario::bundled() {
  return parse(bundled_scenarios().front().text, "the default scenario");
}

Scenario Scenario::resolved(const CoreTraits& core) const {
  if (cluster.replicas % 2 == 0 && core.has("fault_tolerance") &&
      std::ranges::count(core.sizes, static_cast<std::uint32_t>(cluster.replicas)) == 0) {
    throw InputError(fmt::format("{}: `replicas` cannot be {}: a cluster of 2f+1 is never even",
                                 size_place.empty() ? name : size_place, cluster.replicas));
  }
  Scenario filled = *this;
  filled.cluster = with_defaults(cluster, core);
  filled.quiet_period = quiet_period.value_or(cluster.profile.clock.cycles_in(kQuietPeriod));
  return filled;
}

}  // namespace ubft
