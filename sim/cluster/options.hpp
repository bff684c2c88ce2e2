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

/// Without a replica or a port, it applies to all.
struct Stall {
  std::optional<int> replica;
  std::optional<Port> port;
  StallRule rule;
};

/// Internal. A habit of memory, under its name in a scenario.
struct AxiHabit {
  std::string_view name;
  bool AxiHabits::*member;
};

inline constexpr std::array<AxiHabit, 4> kAxiHabits{{{"aw_waits_for_w", &AxiHabits::aw_waits_for_w},
                                                     {"reorder", &AxiHabits::reorder},
                                                     {"late_reads", &AxiHabits::late_reads},
                                                     {"writes_at_b", &AxiHabits::writes_at_b}}};

struct ClusterOptions {
  int replicas = 3;
  std::uint64_t seed = 1;
  Profile profile = Profile::load();
  PowerUp power_up = PowerUp::kRandom;
  /// By default the core's own.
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
  /// SystemC can run one cluster in a process.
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

  /// In place of the core's own start-up values.
  std::vector<Argument> arguments;
  /// What the host loads before reset.
  std::vector<MemoryBlock> memory;
  /// Liberties that AXI allows, and that local memory takes.
  AxiHabits axi;
  /// In place of the model of a stack.
  StackMaker stack;
};

}  // namespace ubft
