#include <algorithm>

#include "sim/cluster/timers.hpp"
#include "sim/fuzz/draft.hpp"

namespace ubft::fuzz {
namespace {

/// About two runs in three get the default profile or generic-100g, the two that differ most.
Profile any_profile(Draft& draft) {
  if (draft.space.profile) return *draft.space.profile;
  if (draft.space.base) return draft.space.base->cluster.profile;
  const std::vector<std::string_view> names = Profile::bundled_names();
  std::string_view name = draft.random.chance(0.5) ? Profile::kDefault : "generic-100g";
  if (draft.swarm.real_network || draft.random.chance(0.5)) name = draft.any_in(names);
  Profile profile = Profile::load(name);
  profile.memory_bytes = Memory::kAddressSpace;  // the size depends on the board, not the stack
  return profile;
}

/// Keeps the stack's rules and limits, but shortens its latency and its timeout.
void quicken(Draft& draft, Profile& profile) {
  Random& random = draft.random;
  profile.base_latency = draft.nanoseconds(100, 900);
  profile.mtu = random.one_of({std::min(1024U, profile.mtu), profile.mtu});
  profile.switch_buffer = std::min<std::size_t>(profile.switch_buffer, 2048);
  if (draft.cluster.replicas > 3) {  // or a run on a slow stack would take minutes
    profile.request_interval = 0;
    profile.inline_ns_per_byte = 0;
    profile.link_gbit_s = std::max(profile.link_gbit_s, 100.0);
  }
  profile.timeout = 10 * kMicrosecond;
  profile.retries = std::min(profile.retries, random.one_of({1U, 2U, 7U}));
  profile.memory_latency = random.one_of({4U, 8U, 32U});
}

}  // namespace

void draw_timing(Draft& draft) {
  ClusterOptions& cluster = draft.cluster;
  Random& random = draft.random;
  const Swarm& swarm = draft.swarm;
  const bool is_small = cluster.replicas <= 3 || random.chance(0.1);
  cluster.profile = any_profile(draft);
  if (!swarm.real_network || !is_small) quicken(draft, cluster.profile);
  if (draft.core.has("torn_writes") && swarm.torn_writes) {
    cluster.profile.torn_probability = random.one_of({0.05, 0.3, 1.0, 1.0});
    cluster.profile.torn_delay = draft.nanoseconds(40, 200);
  }
  if (draft.core.has("no_status") && random.chance(0.5))
    cluster.profile.status = StatusBeats::kNone;
  if (!draft.core.has("fault_tolerance")) return;

  cluster.signer = {};
  if (!swarm.real_signer || !is_small) {
    cluster.signer = {draft.nanoseconds(20, 300), draft.nanoseconds(20, 600), random.between(0, 16),
                      random.between(1, 16)};
  }
  cluster.core = timers_of(draft.core).for_a_search(cluster, random);
  if (!swarm.default_timers || !is_small) return;
  const bool has_default_sizes = random.chance(0.5);
  for (const HostSetting& setting : kHostSettings) {
    if (setting.is_time || has_default_sizes) (cluster.core.*setting.value).reset();
  }
}

void draw_memory(Draft& draft) {
  Random& random = draft.random;
  for (const AxiHabit& habit : kAxiHabits)
    draft.cluster.axi.*habit.member = draft.swarm.awkward_memory && random.chance(0.7);
  Profile& profile = draft.cluster.profile;
  if (draft.core.has("memory_errors"))
    profile.memory_error_probability = random.chance(0.1) ? 0.02 : 0;
}

void draw_first_k(Draft& draft) {
  draft.cluster.first_k.reset();
  if (draft.core.takes_first_k && draft.random.chance(0.5))
    draft.cluster.first_k = static_cast<std::uint32_t>(-draft.random.between(1, 40));
}

}  // namespace ubft::fuzz
