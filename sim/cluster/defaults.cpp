#include "sim/cluster/defaults.hpp"

#include <algorithm>

#include "models/base/error.hpp"

namespace ubft {
namespace {

constexpr Cycle kHopsPerRound = 8;  // a follower's proposal takes six
constexpr std::size_t kRequestsPerTurn = 24;
constexpr std::size_t kRegisterBytes = 1024;
constexpr std::size_t kWritesPerRetry = 400;  // for each replica
constexpr Picoseconds kLeastPause = 100 * kMicrosecond;
constexpr int kMostCopies = 7;

/// One way, with every delay that a fault may add.
Cycle hop_of(const ClusterOptions& options) {
  Picoseconds hop = options.profile.base_latency;
  for (const LinkFault& fault : options.faults) hop += fault.delay + fault.jitter;
  for (const NodeFault& fault : options.node_faults)
    hop += fault.needs_adversary() ? 0 : fault.delay;
  return options.profile.clock.cycles_in(hop);
}

/// What the stack and the link take for one short record and its ACK.
Picoseconds time_per_write(const Profile& profile) {
  return profile.request_interval + time_for(256, profile.inline_ns_per_byte) +
         profile.time_on_wire(440);
}

/// What a turn's reads may take on a slow stack or link: behind a full request queue and a full
/// switch, to bring in three copies of every replica's register.
Cycle turn_at_the_stack(const ClusterOptions& options) {
  const Profile& profile = options.profile;
  const std::size_t registers = 3 * kRegisterBytes * static_cast<std::size_t>(options.replicas);
  return profile.clock.cycles_in((profile.request_queue + kRequestsPerTurn) *
                                     time_per_write(profile) +
                                 profile.time_on_wire(registers + 2 * profile.switch_buffer));
}

/// Longer than it takes to send everything again.
Cycle pause_between_retries(const ClusterOptions& options) {
  const auto writes = kWritesPerRetry * static_cast<std::size_t>(options.replicas);
  return options.profile.clock.cycles_in(
      std::max(kLeastPause, writes * time_per_write(options.profile)));
}

void fill_in(HostSettings& core, const ClusterOptions& options) {
  const Clock clock = options.profile.clock;
  const Cycle hop = hop_of(options);
  const Cycle signature = clock.cycles_in(std::max(options.signer.sign, options.signer.verify));
  // Enough signatures and turns on the registers for a view change and its first round.
  const Cycle steps = 10 * (static_cast<Cycle>(options.replicas) + 1);
  const auto fill = [](std::optional<std::uint64_t>& setting, std::uint64_t value) {
    setting = setting.value_or(std::min<std::uint64_t>(value, UINT32_MAX));
  };
  const Cycle turn = turn_at_the_stack(options);
  fill(core.cool_down,
       std::max(kHopsPerRound * hop, 2 * hop + turn) + 32 * options.profile.memory_latency + 512);
  fill(core.retry_period, pause_between_retries(options) + kHopsPerRound * hop);
  fill(core.slow_path_timeout,
       std::max(clock.cycles_in(kLeastPause), 4 * turn) + 4 * signature + 2 * kHopsPerRound * hop);
  fill(core.view_timeout,
       *core.slow_path_timeout + 2 * *core.retry_period + steps * (signature + *core.cool_down));
  fill(core.tail, 128);
  fill(core.window, 8192);
}

Cycle progress_timeout_of(const ClusterOptions& options, const CoreTraits& core) {
  const Profile& profile = options.profile;
  const bool has_faults = !options.faults.empty() || !options.node_faults.empty();
  const Picoseconds least =
      std::max(kMillisecond, 4 * profile.clock.time_of(pause_between_retries(options)));
  Picoseconds scheduled = least + (has_faults ? (profile.retries + 1) * profile.timeout : 0);
  const auto allow_for = [&](const auto& faults) {
    for (const auto& fault : faults)
      scheduled += fault.until != kNever ? fault.until - fault.at : 0;
  };
  allow_for(options.faults);
  allow_for(options.node_faults);
  Cycle allowance = profile.clock.cycles_in(scheduled) + kHopsPerRound * hop_of(options);
  for (const Stall& stall : options.stalls) {
    if (stall.rule.until != kNever) allowance += stall.rule.until - stall.rule.at;
  }
  if (has_faults && core.has("fault_tolerance")) {
    // For f leaders in a row and two more, each with a longer timeout.
    const auto views = static_cast<Cycle>(options.replicas) / 2 + 2;
    allowance += views * (views + 1) / 2 * *options.core.view_timeout;
  }
  return allowance;
}

std::vector<Argument> arguments_of(const ClusterOptions& options, const CoreTraits& core) {
  std::vector<Argument> arguments = core.arguments;
  std::vector<std::string_view> names(arguments.size());
  std::ranges::transform(core.arguments, names.begin(), &Argument::name);
  for (const Argument& given : options.arguments) {
    const auto own = std::ranges::find(arguments, given.name, &Argument::name);
    if (own == arguments.end()) {
      throw InputError(fmt::format("{}{}{}", given.place, given.place.empty() ? "" : ": ",
                                   unknown_name("argument", given.name, names)));
    }
    *own = given;
  }
  return arguments;
}

}  // namespace

std::optional<std::string> unsupported(const ClusterOptions& options, const CoreTraits& core) {
  if (std::ranges::count(core.sizes, static_cast<std::uint32_t>(options.replicas)) == 0) {
    return fmt::format("the core does not run with {} replicas", options.replicas);
  }
  if (!core.takes_first_k && options.first_k.value_or(core.first_k) != core.first_k) {
    return fmt::format("the core always starts at k={}", core.first_k);
  }
  for (const NodeFault& fault : options.node_faults) {
    if (fault.on_memory_node && fault.node >= core.memory_nodes)
      return fmt::format("the core has no memory node {}", fault.node);
    if (fault.needs_adversary() && !core.has_adversary) {
      return fmt::format("the fault `{}` works only on a core whose messages are known",
                         NodeFault::kKindNames.at(static_cast<std::size_t>(fault.kind)));
    }
  }
  return {};
}

std::optional<std::string> too_many_faults(const ClusterOptions& options) {
  const Faulty faulty = Faulty::under(options.node_faults);
  constexpr std::string_view kWayOut = "say `more_than_f = true` if that is meant";
  if (faulty.copies > kMostCopies)
    return fmt::format("a scenario has at most {} twins and restarts", kMostCopies);
  if (std::popcount(faulty.replicas) >= options.replicas)
    return "every replica is faulty, so there is none to judge";
  if (options.more_than_f) return {};
  if (faulty.too_many_replicas(options.replicas)) {
    return fmt::format("{} replicas are faulty, but {} tolerate only {}; {}",
                       std::popcount(faulty.replicas), options.replicas,
                       Faulty::tolerated_by(options.replicas), kWayOut);
  }
  if (faulty.too_many_memory_nodes()) {
    return fmt::format("{} memory nodes fail for good, but only one may; {}",
                       std::popcount(faulty.memory_nodes), kWayOut);
  }
  return {};
}

std::string timers_below_their_defaults(const ClusterOptions& options, const CoreTraits& core) {
  ClusterOptions usual = options;
  usual.core = {};
  fill_in(usual.core, usual);
  const Clock clock = options.profile.clock;
  std::string lines;
  const auto compare = [&](std::string_view name, Cycle set, Cycle wanted) {
    if (set >= wanted) return;
    lines += fmt::format(
        "`{}` may be too short: it is {:.1f} us, and {:.1f} us would suit this network.\n", name,
        clock.microseconds(set), clock.microseconds(wanted));
  };
  if (core.has("fault_tolerance")) {
    compare("cool_down", *options.core.cool_down, *usual.core.cool_down);
    compare("retry_period", *options.core.retry_period, *usual.core.retry_period);
    compare("view_timeout", *options.core.view_timeout, *usual.core.view_timeout);
  }
  if (options.profile.rules.awaits_acks) {
    compare("roce.timeout", clock.cycles_in(options.profile.timeout),
            clock.cycles_in(options.profile.longest_round_trip()));
  }
  compare("progress_timeout", *options.progress_timeout, progress_timeout_of(options, core));
  return lines;
}

ClusterOptions with_defaults(ClusterOptions options, const CoreTraits& core) {
  options.first_k = options.first_k.value_or(core.first_k);
  options.arguments = arguments_of(options, core);
  fill_in(options.core, options);
  options.progress_timeout = options.progress_timeout.value_or(progress_timeout_of(options, core));
  return options;
}

}  // namespace ubft
