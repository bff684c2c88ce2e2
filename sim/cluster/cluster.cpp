#include "sim/cluster/cluster.hpp"

#include <verilated.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "models/base/error.hpp"
#include "sim/trace/waves.hpp"

namespace ubft {
namespace {

CoreSetup setup_of(const ClusterOptions& options, int replica) {
  return {.replica = replica,
          .replicas = options.replicas,
          .first_k = *options.first_k,
          .engine = options.engine};
}

std::vector<std::vector<Region>> regions_of(const ClusterOptions& options,
                                            const CoreDesign& design) {
  std::vector<std::vector<Region>> regions(static_cast<std::size_t>(options.replicas));
  int replica = 0;
  for (std::vector<Region>& own : regions) own = design.regions(setup_of(options, replica++));
  return regions;
}

ClusterOptions resolved(ClusterOptions options, const CoreTraits& core) {
  if (const std::optional<std::string> lack = unsupported(options, core)) throw InputError(*lack);
  options.first_k = options.first_k.value_or(core.first_k);
  options.progress_timeout = progress_timeout_of(options);
  options.waivers.insert(options.waivers.begin(), core.waivers.begin(), core.waivers.end());
  return options;
}

}  // namespace

Cycle progress_timeout_of(const ClusterOptions& options) {
  constexpr Picoseconds kHopsPerRound = 8;  // a follower's proposal takes six
  const Profile& profile = options.profile;
  Picoseconds network = kMillisecond + kHopsPerRound * profile.base_latency;
  if (!options.faults.empty()) network += (profile.retries + 1) * profile.timeout;
  for (const LinkFault& fault : options.faults) {
    network += kHopsPerRound * (fault.delay + fault.jitter);
    if (fault.until != kNever) network += fault.until - fault.at;
  }
  Cycle allowance = profile.clock.cycles_in(network);
  for (const Stall& stall : options.stalls) {
    if (stall.rule.until != kNever) allowance += stall.rule.until - stall.rule.at;
  }
  return options.progress_timeout.value_or(allowance);
}

std::optional<std::string> unsupported(const ClusterOptions& options, const CoreTraits& core) {
  if (std::ranges::count(core.sizes, static_cast<std::uint32_t>(options.replicas)) == 0) {
    return fmt::format("the core does not run with {} replicas", options.replicas);
  }
  if (!core.takes_first_k && options.first_k.value_or(core.first_k) != core.first_k) {
    return fmt::format("the core always starts at k={}", core.first_k);
  }
  return {};
}

Cluster::Cluster(const ClusterOptions& options, const CoreDesign& design)
    : Cluster(options, design, kHeldInReset) {
  reset();
}

Cluster::Cluster(const ClusterOptions& options, const CoreDesign& design, HeldInReset /*tag*/)
    : options_(resolved(options, design.traits())),
      design_(&design),
      clock_(options.profile.clock),
      context_(options.seed),
      session_(options.power_up, options.seed, !options.waves.empty()),
      network_(context_, options.profile, regions_of(options_, design), options.faults,
               design.traits().queue_pairs),
      progress_(context_, options.replicas, *options_.progress_timeout),
      consensus_(context_, options.replicas, *options_.first_k),
      statistics_(options.replicas) {
  for (const Waiver& waiver : options_.waivers) context_.waive(waiver.check);
  if (!options.waves.empty())
    waves_ = std::make_unique<Waves>(options.waves, options.window, clock_);
  session_.find_data_file = [&design](const std::string& name) {
    return design.find_data_file(name);
  };

  std::vector<const Memory*> memories;
  for (int id = 0; id < options.replicas; ++id) {
    replicas_.push_back(
        std::make_unique<Replica>(context_, options_, design.traits(), id,
                                  design.instantiate(session_.context(), setup_of(options_, id)),
                                  network_.stack(id), progress_));
    memories.push_back(&network_.stack(id).memory());
  }
  for (const auto& replica : replicas_) {
    request_checkers_.push_back(std::make_unique<RequestChecker>(
        context_, replica->id_, network_.profile(), memories, design.traits().queue_pairs));
    replica->feed_.subscribe(*request_checkers_.back());
  }
  subscribe(consensus_);
  subscribe(progress_);
  subscribe(statistics_);
  subscribe(digest_);
}

Cluster::~Cluster() { session_.activate(); }

void Cluster::subscribe(Observer& observer) {
  for (const auto& replica : replicas_) replica->feed_.subscribe(observer);
  if (!observer.watches_network()) return;
  if (network_observers_.empty()) {
    network_.subscribe([this](const RdmaEvent& event) {
      for (Observer* each : network_observers_) each->on_rdma(event);
    });
  }
  network_observers_.push_back(&observer);
}

void Cluster::reset() {
  session_.activate();
  for (const auto& replica : replicas_) replica->set_reset(true);
  if (waves_) {
    for (const auto& replica : replicas_) {
      waves_->add(*replica->core_, design_->traits(), session_.context());
    }
    waves_->open();
  }
  while (now() < kResetCycles) {
    for (const auto& replica : replicas_) replica->set_clock(false, session_);
    clock();
  }
  for (const auto& replica : replicas_) replica->set_reset(false);
}

void Cluster::step() {
  session_.activate();
  // Replicas meet only in the network, so each can be finished while it is in the cache.
  for (const auto& replica : replicas_) replica->drive_settle_sample(session_);
  progress_.check();
  clock();
}

inline void Cluster::clock() {
  const Picoseconds edge = clock_.time_of(now() + 1);
  if (waves_) waves_->dump(edge - clock_.period / 2);
  session_.context().time(edge);
  for (const auto& replica : replicas_) replica->set_clock(true, session_);
  if (waves_) waves_->dump(edge);
  context_.next_cycle();
  network_.advance_to(edge);
}

void Cluster::finish(Cycle patience) {
  judge_leftovers(patience);
  close_waves();
}

void Cluster::judge_leftovers(Cycle patience) {
  // Nothing is left to wait for once the cluster has hung.
  if (progress_.timed_out()) patience = clock_.cycles_in(kMicrosecond);
  // After any other failure, what is left over is only its consequence.
  if (!context_.failed() || progress_.timed_out()) {
    consensus_.finish();
    for (std::size_t id = 0; id < replicas_.size(); ++id) {
      const Replica& replica = *replicas_[id];
      if (replica.tx_meta_.stalled() || replica.tx_data_.stalled()) continue;
      request_checkers_[id]->check_leftovers(patience);
    }
  }
}

void Cluster::close_waves(Cycle aftermath) {
  if (!waves_) return;
  if (aftermath > 0) {
    network_observers_.clear();
    for (const auto& replica : replicas_) replica->feed_ = {};
    for (Cycle cycle = 0; cycle < aftermath; ++cycle) step();
  }
  session_.activate();
  std::exchange(waves_, nullptr)->finish();
}

Cycle Cluster::progress_stopped_at() const {
  Cycle last = 0;
  for (const auto& replica : replicas_) last = std::max(last, replica->last_handshake_);
  if (!progress_.owed()) return last;
  // If the ports never fell silent, their traffic is only retries.
  const Cycle since = progress_.waiting_since();
  return last > std::midpoint(since, now()) ? since : std::max(last, since);
}

std::uint64_t Cluster::proposals_left() const {
  std::uint64_t left = 0;
  for (const auto& replica : replicas_) left += replica->kvstore_.proposals_left();
  return left;
}

}  // namespace ubft
