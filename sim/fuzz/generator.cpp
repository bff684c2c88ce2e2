#include "sim/fuzz/generator.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "models/base/error.hpp"
#include "models/faults/plan.hpp"
#include "models/io/files.hpp"
#include "sim/cluster/timers.hpp"

namespace ubft {
namespace {

using Kind = NodeFault::Kind;

constexpr std::uint64_t kLeastDecisions = 20;
constexpr Picoseconds kStormEnds = 60 * kMicrosecond;  // about when the last fault starts

constexpr std::uint32_t kEveryReplica = ~0U;

/// A bit for each replica.
std::uint32_t proposers_in(const Scenario& base) {
  std::uint32_t proposers = 0;
  for (const Load& load : base.loads) proposers |= 1U << load.replica;
  for (const ScheduledProposal& it : base.proposals) proposers |= 1U << it.replica;
  const bool all = proposers == low_bits(static_cast<unsigned>(base.cluster.replicas));
  return all ? kEveryReplica : proposers;
}

/// Whether the base scenario works for only one cluster size.
bool keeps_its_size(const Scenario& base) {
  const auto is_a_list = [](const Argument& it) { return it.value.numbers.size() > 1; };
  const std::uint32_t proposers = proposers_in(base);
  return !base.cluster.memory.empty() || !base.expect.memory.empty() ||
         std::ranges::any_of(base.cluster.arguments, is_a_list) ||
         (proposers > 1 && proposers != kEveryReplica);
}

bool takes_peers(const faults::NodeRow& row) {
  return std::ranges::any_of(faults::kPeerKeys, [&](auto key) { return row.keys.takes(key); });
}

class Generator {
 public:
  Generator(std::uint64_t seed, const CoreTraits& core, const std::optional<Scenario>& base,
            const std::optional<Profile>& profile)
      : random_(seed, "fuzz"), core_(&core) {
    scenario_.name = "fuzz";
    cluster().seed = seed;
    cluster().keep_history = false;
    pick_size();
    cluster().profile = profile ? *profile : base ? base->cluster.profile : any_profile();
    pick_timing();
    pick_habits();
    if (base) inherit(*base);
    if (proposers_ == 0 || !core.has(Port::kInput)) {
      pick_delays();
      return;
    }
    pick_settings();
    pick_faulty_replicas();
    for (std::uint64_t left = cluster().replicas > 1 ? random_.below(4) : 0; left > 0; --left)
      add_passing_fault();
    if (core.memory_nodes > 0) pick_memory_faults();
    pick_loads();
    for (std::uint64_t left = random_.chance(0.4) ? random_.between(1, 2) : 0; left > 0; --left)
      add_stall();
    if (!has("fault_tolerance") && !(cluster().faults.empty() && cluster().node_faults.empty())) {
      cluster().progress_timeout = cluster().profile.clock.cycles_in(3 * kStormEnds);
      cluster().waivers.push_back(
          {"progress.timeout", "the core does not claim to tolerate faults"});
    }
  }

  [[nodiscard]] const Scenario& scenario() const { return scenario_; }

 private:
  ClusterOptions& cluster() { return scenario_.cluster; }
  [[nodiscard]] bool has(std::string_view feature) const { return core_->has(feature); }

  Picoseconds nanoseconds(std::uint64_t low, std::uint64_t high) {
    return random_.between(low, high) * kNanosecond;
  }

  /// Favours replica 0, the first leader, since it can do the most harm.
  int any_replica() {
    return random_.chance(0.4)
               ? 0
               : static_cast<int>(random_.below(static_cast<std::uint64_t>(cluster().replicas)));
  }
  std::uint32_t some_peers_of(int replica) {
    std::uint32_t peers = 0;
    while (peers == 0)
      peers =
          static_cast<std::uint32_t>(random_.below(1U << cluster().replicas)) & ~(1U << replica);
    return peers;
  }
  Picoseconds start() {
    return random_.chance(0.3)
               ? 0
               : nanoseconds(0, kStormEnds / kNanosecond / random_.one_of({1U, 4U}));
  }
  Picoseconds length() { return nanoseconds(500, random_.one_of({5000U, 40'000U, 80'000U})); }

  void pick_size() {
    // Favour small clusters. They run quickly, and have the fewest replicas to spare.
    const std::uint32_t wanted = random_.one_of({3U, 3U, 3U, 3U, 3U, 3U, 3U, 5U, 5U, 7U});
    const bool runs = std::ranges::count(core_->sizes, wanted) > 0;
    cluster().replicas =
        static_cast<int>(runs ? wanted : core_->sizes[cluster().seed % core_->sizes.size()]);
    if (core_->takes_first_k && random_.chance(0.5))
      cluster().first_k = static_cast<std::uint32_t>(-random_.between(1, 40));
    scenario_.quiet_period = 1000;
  }

  /// About two seeds in three get the default profile or generic-100g, the two that differ most.
  Profile any_profile() {
    Random random(cluster().seed, "fuzz profile");
    const std::vector<std::string_view> names = Profile::bundled_names();
    std::string_view name = random.chance(0.5) ? Profile::kDefault : "generic-100g";
    if (random.chance(0.5)) name = names[random.below(names.size())];
    Profile profile = Profile::load(name);
    profile.memory_bytes = Memory::kAddressSpace;  // the size depends on the board, not the stack
    return profile;
  }

  /// Keeps the stack's rules and limits, but shortens its latency and its timeout.
  void pick_timing() {
    Profile& profile = cluster().profile;
    profile.base_latency = nanoseconds(100, 900);
    profile.mtu = random_.one_of({std::min(1024U, profile.mtu), profile.mtu});
    profile.switch_buffer = std::min<std::size_t>(profile.switch_buffer, 2048);
    if (cluster().replicas > 3) {  // or a run on a slow stack would take minutes
      profile.request_interval = 0;
      profile.inline_ns_per_byte = 0;
      profile.link_gbit_s = std::max(profile.link_gbit_s, 100.0);
    }
    profile.timeout = 10 * kMicrosecond;
    profile.retries = std::min(profile.retries, random_.one_of({1U, 2U, 7U}));
    profile.memory_latency = random_.one_of({4U, 8U, 32U});
    if (has("torn_writes") && random_.chance(0.25))
      profile.torn_probability = random_.one_of({0.05, 0.3});
    if (has("memory_errors") && random_.chance(0.1)) profile.memory_error_probability = 0.02;
    if (has("no_status") && random_.chance(0.5)) profile.status = StatusBeats::kNone;
  }

  void pick_habits() {
    Random random(cluster().seed, "fuzz habits");
    const double odds = random.chance(0.4) ? 0.7 : 0;
    for (const AxiHabit& habit : kAxiHabits) cluster().axi.*habit.member = random.chance(odds);
  }

  void inherit(const Scenario& base) {
    const ClusterOptions& given = base.cluster;
    if (keeps_its_size(base)) cluster().replicas = given.replicas;
    cluster().power_up = given.power_up;
    cluster().waivers = given.waivers;
    cluster().arguments = given.arguments;
    cluster().memory = given.memory;
    proposers_ = proposers_in(base);
    if (proposers_ != 0) return;
    cluster().progress_timeout = given.progress_timeout;
    scenario_.run_for = base.run_for;
    scenario_.quiet_period = base.resolved(*core_).quiet_period;
    // In a run of fixed length a stalled core does less work, so its final memory is not
    // predictable.
    if (!set_time()) scenario_.expect.memory = base.expect.memory;
  }

  /// How long a run without proposals lasts, unless it waits for the core to be done.
  [[nodiscard]] std::optional<Cycle> set_time() const {
    return scenario_.run_for || core_->can_be_done ? scenario_.run_for : scenario_.quiet_period;
  }

  void pick_delays() {
    for (std::uint64_t left = random_.between(0, 3); left > 0; --left) add_stall();
    // Remove late stalls. A word that a stall holds up at the end of a run would look as if it were
    // missing.
    std::erase_if(cluster().stalls,
                  [&](const Stall& it) { return it.rule.until > set_time().value_or(kNever) / 2; });
    for (std::uint64_t left = cluster().replicas > 1 ? random_.between(0, 2) : 0; left > 0;
         --left) {
      cluster().faults.push_back({.kind = LinkFault::Kind::kDelay,
                                  .jitter = nanoseconds(100, 2000),
                                  .node = any_replica()});
    }
  }

  void pick_settings() {
    if (!has("fault_tolerance")) return;
    cluster().signer = {nanoseconds(20, 300), nanoseconds(20, 600), random_.between(0, 16),
                        random_.between(1, 16)};
    cluster().core = timers_of(*core_).for_a_search(cluster(), random_);
  }

  void pick_faulty_replicas() {
    const auto most = static_cast<std::uint64_t>(Faulty::tolerated_by(cluster().replicas));
    if (most == 0) return;
    for (std::uint64_t left = random_.chance(0.15) ? 0 : random_.between(1, most); left > 0;
         --left) {
      const int replica = any_replica();
      if (has_bit(faulty_, replica)) continue;
      faulty_ |= 1U << replica;
      const bool lies = core_->has_adversary() && random_.chance(0.65);
      if (!lies || random_.chance(0.3)) add_plain_fault(replica);
      for (std::uint64_t lie = lies ? random_.between(1, 3) : 0; lie > 0; --lie) add_lie(replica);
    }
  }

  /// Each item is as likely as its weight says.
  template <typename Item, typename Weight>
  const Item& weighted(std::span<const Item> items, Weight weight_of) {
    std::vector<const Item*> tickets;
    for (const Item& item : items) tickets.insert(tickets.end(), weight_of(item), &item);
    return *tickets[random_.below(tickets.size())];
  }

  const faults::NodeRow& any_kind_for_a_faulty_replica(bool lies) {
    return weighted<faults::NodeRow>(faults::kNodeRows, [&](const faults::NodeRow& it) {
      return (it.of_class == faults::Class::kLie) == lies ? it.weight.faulty : 0;
    });
  }

  void add_plain_fault(int replica) {
    const faults::NodeRow& row = any_kind_for_a_faulty_replica(false);
    NodeFault fault{.kind = row.kind, .node = replica, .at = start()};
    if (takes_peers(row)) fault.peers = some_peers_of(replica);
    if (row.keys.needs("delay")) fault.delay = length();
    if (fault.kind == Kind::kTwin && random_.chance(0.7)) fault.at = 0;
    if (fault.kind != Kind::kMute && random_.chance(0.25)) fault.until = fault.at + length();
    cluster().node_faults.push_back(fault);
  }

  void add_lie(int replica) {
    const faults::NodeRow& row = any_kind_for_a_faulty_replica(true);
    NodeFault fault{.kind = row.kind, .node = replica, .at = start()};
    if (takes_peers(row) && (!row.keys.takes("towards") || random_.chance(0.6)))
      fault.peers = some_peers_of(replica);
    if (row.keys.takes("probability")) fault.probability = random_.one_of({0.1, 0.5, 1.0, 1.0});
    if (row.keys.needs("delay")) fault.delay = length();
    if (row.keys.takes("change"))
      fault.change = static_cast<NodeFault::Change>(random_.below(NodeFault::kChangeNames.size()));
    const bool floods = fault.kind == Kind::kFlood;
    if (row.keys.takes("message") && !floods && random_.chance(0.75)) pick_message(fault);
    if (random_.chance(floods ? 0.8 : 0.25)) fault.until = fault.at + length();
    cluster().node_faults.push_back(fault);
  }

  void pick_message(NodeFault& fault) {
    const bool is_any = random_.chance(0.5);
    const auto& message = weighted<MessageKind>(
        core_->messages, [&](const MessageKind& it) { return is_any ? 1 : it.weight; });
    fault.message = message.name;
    if (!faults::row_of(fault.kind).keys.takes("field") || !random_.chance(0.7)) return;
    fault.field = !message.favoured_field.empty() && random_.chance(0.6)
                      ? message.favoured_field
                      : message.fields[random_.below(message.fields.size())];
  }

  void add_passing_fault() {
    const Picoseconds at = start();
    const Picoseconds until = at + length();
    const int replica = any_replica();
    if (random_.chance(0.4)) {
      const auto& row = weighted<faults::NodeRow>(
          faults::kNodeRows, [](const faults::NodeRow& it) { return it.weight.passing; });
      NodeFault fault{.kind = row.kind, .node = replica, .at = at, .until = until};
      if (takes_peers(row)) fault.peers = some_peers_of(replica);
      if (row.keys.needs("delay")) fault.delay = nanoseconds(100, 1000);
      cluster().node_faults.push_back(fault);
      return;
    }
    const faults::LinkRow& row = faults::kLinkRows.at(random_.below(LinkFault::kKindNames.size()));
    LinkFault fault{.kind = row.kind, .at = at, .until = until};
    if (row.keys.takes("isolate"))
      fault.isolate = random_.chance(0.6) ? 1U << replica : some_peers_of(replica);
    if (row.keys.takes("jitter")) fault.jitter = nanoseconds(100, 1000);
    if (row.keys.takes("probability")) fault.probability = random_.one_of({0.01, 0.1, 0.5});
    if (row.keys.takes("replica") && random_.chance(0.7)) fault.node = replica;
    cluster().faults.push_back(fault);
  }

  void pick_memory_faults() {
    const auto add = [&](NodeFault fault) {
      fault.node = static_cast<int>(random_.below(static_cast<std::uint64_t>(core_->memory_nodes)));
      fault.on_memory_node = true;
      cluster().node_faults.push_back(fault);
    };
    if (random_.chance(0.25)) add({.kind = Kind::kCrash, .at = start()});
    if (random_.chance(0.15)) add({.kind = Kind::kLate, .delay = nanoseconds(100, 1000)});
    if (random_.chance(0.15))
      add({.kind = Kind::kTorn, .probability = 0.5, .delay = nanoseconds(20, 200)});
  }

  /// Uses few enough batches that no replica can fall behind by a whole log.
  void pick_loads() {
    const std::uint32_t faulty = Faulty::under(cluster().node_faults).replicas;
    const auto add = [&](int replica, std::uint64_t count) {
      scenario_.loads.push_back(
          {.replica = replica,
           .count = count,
           .in_flight = random_.one_of({3U, 6U, 12U, 40U}),
           .at = random_.chance(0.5) ? 0 : cluster().profile.clock.cycles_in(start())});
    };
    const std::uint64_t correct =
        proposers_ & ~faulty & low_bits(static_cast<unsigned>(cluster().replicas));
    for (std::uint64_t due = 0; due < kLeastDecisions && correct != 0;) {
      const int replica = any_replica();
      if (!has_bit(correct, replica)) continue;
      add(replica, random_.between(5, 25));
      due += scenario_.loads.back().count;
    }
    for (int replica = 0; replica < cluster().replicas; ++replica) {
      if (has_bit(faulty & proposers_, replica) && (random_.chance(0.8) || correct == 0))
        add(replica, random_.between(2, 16));
    }
  }

  Port any_port() {
    // Streams without a role are left out, since a stall without a port already covers them.
    std::vector<Port> ports;
    for (auto port = Port::kInput; port < Port::kOther; port = next(port)) {
      if (core_->has(port)) ports.push_back(port);
    }
    return ports.empty() ? Port::kOther : ports[random_.below(ports.size())];
  }

  void add_stall() {
    const Cycle at = cluster().profile.clock.cycles_in(start());
    Stall stall{.rule = {.probability = random_.one_of({0.2, 0.6, 1.0}),
                         .at = at,
                         .until = at + random_.between(100, 8000)}};
    if (random_.chance(0.7)) stall.replica = any_replica();
    if (random_.chance(0.7)) stall.port = any_port();
    cluster().stalls.push_back(stall);
  }

  Random random_;
  const CoreTraits* core_;
  Scenario scenario_;
  std::uint32_t faulty_ = 0;
  std::uint32_t proposers_ = kEveryReplica;
};

}  // namespace

Scenario generate_scenario(std::uint64_t seed, const CoreTraits& core,
                           const std::optional<Scenario>& base,
                           const std::optional<Profile>& profile) {
  // Go through TOML text, so that the saved file is exactly what ran.
  return Scenario::parse(Generator(seed, core, base, profile).scenario().to_brief_toml(), "fuzz");
}

Plan fuzz_plan(std::uint64_t first, std::uint64_t last, const CoreTraits& core,
               const std::filesystem::path& folder, const std::optional<Profile>& profile) {
  if (last - first >= Plan::kMostRuns)
    throw InputError(fmt::format("a search takes at most {} seeds", Plan::kMostRuns));
  std::optional<Scenario> base;
  if (!core.scenario.empty()) base = Scenario::read(core.scenario);
  if (base && keeps_its_size(*base) &&
      std::ranges::count(core.sizes, static_cast<std::uint32_t>(base->cluster.replicas)) == 0) {
    throw InputError(
        fmt::format("{}: the search starts from this scenario, which is laid out for {} replicas",
                    base->name, base->cluster.replicas));
  }
  return {last - first + 1,
          [first, core, base, profile](std::size_t index) {
            return generate_scenario(first + index, core, base, profile);
          },
          fmt::format("fuzz-{}-{}-{}{}", first, last, fmt::join(core.sizes, ""),
                      profile ? "-" + profile->name : ""),
          [folder](const Scenario& scenario) {
            std::filesystem::path file =
                folder / fmt::format("fuzz-{}.toml", scenario.cluster.seed);
            make_folder(folder);
            write_file(file, scenario.to_brief_toml());
            return file;
          }};
}

}  // namespace ubft
