#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "models/faults/link_fault.hpp"
#include "models/host/signer.hpp"
#include "models/roce/own_stack.hpp"
#include "models/roce/profile.hpp"
#include "sim/bus/axi_options.hpp"
#include "sim/bus/stalls.hpp"
#include "sim/checkers/observer.hpp"
#include "sim/cluster/memory_block.hpp"
#include "sim/kernel/design.hpp"
#include "sim/kernel/verilator_session.hpp"

namespace ubft {

/// A stall rule and where it applies. An unset `replica` or `port` means all of them.
struct Stall {
  std::optional<int> replica;
  std::optional<Port> port;
  StallRule rule;
};

/// Internal. A member of AxiHabits and its key in a scenario.
struct AxiHabit {
  std::string_view name;
  bool AxiHabits::*member;
};

inline constexpr std::array<AxiHabit, 4> kAxiHabits{{{"aw_waits_for_w", &AxiHabits::aw_waits_for_w},
                                                     {"reorder", &AxiHabits::reorder},
                                                     {"late_reads", &AxiHabits::late_reads},
                                                     {"writes_at_b", &AxiHabits::writes_at_b}}};

/// Internal. One call of Cluster::crash(), pause(), cut_off() or heal().
struct Move {
  enum class Verb { kCrash, kPause, kCutOff, kHeal };
  static constexpr std::array<std::string_view, 4> kVerbNames{"crash", "pause", "cut_off", "heal"};
  static constexpr std::size_t kMost = 1000;

  Cycle at = 0;
  Verb verb = Verb::kCrash;
  int node = 0;
};

struct ClusterOptions {
  int replicas = 3;
  std::uint64_t seed = 1;
  Profile profile = Profile::load();
  PowerUp power_up = PowerUp::kRandom;
  /// The `k` of the first decision. Defaults to the core's own value.
  std::optional<std::uint32_t> first_k;
  std::vector<Stall> stalls;
  std::vector<LinkFault> faults;
  std::vector<Waiver> waivers;
  /// By default 1 ms, plus what the stalls, the faults and the core's timers may take.
  std::optional<Cycle> progress_timeout;
  /// Whether replicas remember their decisions, for output() and remote_updates(), and their
  /// proposals, for a failure bundle.
  bool keep_history = true;
  /// An .fst or .vcd file, which finish() completes.
  std::filesystem::path waves;
  /// With the SystemC engine, a process can run only one cluster.
  Engine engine = Engine::kNative;

  /// The part of the run that waves and timelines cover.
  Window window;
  /// The folder for a failure bundle; by default one under waves/.
  std::filesystem::path bundle;

  std::vector<NodeFault> node_faults;
  /// Allows more faulty nodes than the protocol tolerates.
  bool more_than_f = false;
  HostSettings core;
  SignerOptions signer;

  /// These override the core's own start-up values.
  std::vector<Argument> arguments;
  /// What the host loads before reset.
  std::vector<MemoryBlock> memory;
  /// Legal but awkward AXI behaviour that the local memory should show.
  AxiHabits axi;
  /// If set, makes the user's own RoCE stack, which replaces the model.
  StackMaker stack;

  /// Whether to jump over the cycles in which a core only repeats itself. No result depends on it.
  bool skip_idle = true;
  /// Whether to gather what Cluster::why_awake() needs.
  bool explain_wakefulness = false;

  /// How long a proposal may wait while others are decided. The default follows the core's timers.
  std::optional<Cycle> starvation_timeout;

  /// Internal. In the order of their cycles.
  std::vector<Move> moves;
};

}  // namespace ubft
