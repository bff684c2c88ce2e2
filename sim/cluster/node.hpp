#pragma once

#include <bit>
#include <map>
#include <memory>
#include <variant>
#include <vector>

#include "models/roce/stack.hpp"
#include "sim/bus/axi_port.hpp"
#include "sim/checkers/progress_checker.hpp"
#include "sim/checkers/request_checker.hpp"
#include "sim/cluster/clocks.hpp"
#include "sim/cluster/host.hpp"
#include "sim/cluster/period_finder.hpp"
#include "sim/cluster/replica.hpp"
#include "sim/cluster/wakefulness.hpp"
#include "sim/cluster/word_ports.hpp"
#include "sim/kernel/adversary.hpp"
#include "sim/kernel/design.hpp"
#include "sim/record/digest.hpp"

namespace ubft {

/// Internal. A replica at its pins: a transactor on each port joins the core to its kvstore, RoCE
/// stack and memory.
class Node final : public Replica {
 public:
  /// What all the nodes of a cluster use.
  struct Shared {
    Context& context;
    VerilatorSession& session;
    ProgressChecker& progress;
    Digest& digest;
    LieLedger& ledger;
    Cycle reset_cycles;
  };

  /// `options` must have its defaults filled in.
  Node(const Shared& shared, const ClusterOptions& options, const CoreDesign& design,
       const CoreSetup& setup, RoceStack& stack);

  [[nodiscard]] CoreStatus status() const override;
  [[nodiscard]] bool is_done() const override { return host_.done_at() != kNever; }
  [[nodiscard]] Bytes signal_bytes(std::string_view name) override;

 private:
  friend class Cluster;
  friend class CrashWatch;

  using Transactor = std::variant<Inlet, Outlet, AxiPort>;
  using PortSet = std::uint64_t;  // a bit for each of `ports_`

  struct Alarm {
    const Wire* valid;
    PortSet port;
  };

  struct Sleep {
    Cycle since = 0;
    Cycle period = 0;  // 0 while the node is awake
    Cycle until = 0;   // at the latest
  };

  void add_adversary(const ClusterOptions& options, const CoreDesign& design,
                     const CoreSetup& setup);
  void attach(const CorePort& port, const ClusterOptions& options);
  [[nodiscard]] PortSet port_with(Port role) const {
    return by_role_[static_cast<std::size_t>(role)];
  }
  /// The transactor for `role`, or null if the core lacks that port.
  template <typename Stream>
  [[nodiscard]] Stream* find(Port role) {
    const PortSet port = port_with(role);
    return port != 0 ? std::get_if<Stream>(&ports_[std::countr_zero(port)]) : nullptr;
  }
  [[nodiscard]] RequestChecker::Waiting waiting_on_pins();
  /// Whether the core offers a beat on any stream that has a role.
  [[nodiscard]] bool offers_a_beat() const;
  void require_whole_words(Cycle patience) const;

  /// Makes this a restarted core, which gives out the first `replayed` decisions again.
  void take_over(Node& crashed, std::uint64_t replayed);
  /// Whether the kvstore has proposals that the core has yet to take.
  [[nodiscard]] bool has_proposals() const { return offered_ || kvstore_.proposals_left() > 0; }

  void set_reset(bool active) const;
  void settle_sample_in_reset();

  // The cluster calls these for each cycle, in this order. `levels` has a bit for each clock, as in
  // ClockEdge.
  void take_early_edge(std::uint32_t levels) {
    is_asleep() ? void(++edges_missed_) : set_clocks(levels);
  }
  /// Drives the inputs, lets the core settle, and samples the outputs.
  void take_turn(std::uint32_t levels);
  void take_rising_edge(std::uint32_t levels) {
    is_asleep() ? void(edges_missed_ = 0) : set_clocks(levels);
  }
  void begin_next_cycle() {
    if (is_looking()) look_for_a_period();
  }

  void set_clocks(std::uint32_t levels) {
    *pins_.clk = levels & 1;
    for (const CorePins::FurtherClock& clock : pins_.further_clocks)
      *clock.pin = (levels >>= 1) & 1;
    core_->eval();
    shared_.session.report_to(scope_);
    if (is_looking()) finder_->watch_timers();
  }

  /// Evaluates the core before its rising edge, unless nobody could tell the difference.
  void settle(std::uint32_t levels) {
    if (clock_history_ == nullptr || is_watched_ || is_looking()) return set_clocks(levels);
    *clock_history_ = 0;
  }

  /// A turn in which the models have nothing new for the core.
  void repeat_turn(std::uint32_t levels);
  void drive(PortSet ports);
  void sample();
  /// These return whether the port may sleep until it is woken.
  bool sample(Inlet& port);
  bool sample(Outlet& port);
  bool sample(AxiPort& port);

  // What each role's model does.
  void fill_inlets();
  /// Wakes the inlet with that role, and returns it if it can take a word.
  Inlet* idle_inlet(Port role);
  [[nodiscard]] PortSet full_outlets() const;
  void take(const Outlet& port, const Beat<AnyWord>& word);
  void take_decision(Transfer transfer);
  /// Whether the decision is for the oldest of `own_values_`.
  [[nodiscard]] bool answers_a_proposal(const Transfer& transfer) const;
  void take_request(const Meta& request);

  void publish(const Transfer& transfer);

  // Sleep: see node_sleep.cpp.
  void prepare_to_sleep(const ClusterOptions& options);
  /// A node that is watched simulates every edge. Either way, this wakes the node.
  void set_watched(bool is_watched);
  [[nodiscard]] bool is_asleep() const { return sleep_.period != 0; }
  [[nodiscard]] bool is_looking() const { return scope_.now() >= look_at_; }
  /// Notes that something has happened which will not repeat.
  void disturb() { look_at_ = scope_.now() + quiet_cycles_; }
  void wake() {
    if (is_asleep()) catch_up();
    disturb();
  }
  [[gnu::noinline]] void look_for_a_period();
  void visit_buses(BusState& state);
  /// The first cycle that a sleeping node must simulate, going by what its models hold now.
  [[nodiscard, gnu::noinline]] Cycle next_input();
  /// The first cycle in which the node needs its turn.
  [[nodiscard]] Cycle asleep_until();
  /// Jumps over the whole periods that the node has slept, and simulates the rest.
  [[gnu::noinline]] void catch_up();
  [[nodiscard]] Cycle skipped_cycles() const;
  [[nodiscard]] std::string why_awake() const;

  int id_;        // the node number
  int identity_;  // the replica that this node poses as, if it is a copy
  bool keep_history_;
  bool has_k_;
  bool has_one_port_for_all_;  // one port carries own decisions and those of others
  bool keeps_own_values_;
  Shared shared_;
  Scope scope_;
  std::unique_ptr<Core> core_;
  CorePins pins_;
  Wire* clock_history_ = nullptr;  // see StateLayout
  bool is_watched_ = false;
  RoceStack* stack_;
  Clocks clocks_;  // for catching up
  Host host_;
  std::optional<Signer> signer_;
  std::unique_ptr<Adversary> adversary_;
  std::vector<Transactor> ports_;  // one for each of `pins_.ports`
  std::array<PortSet, kRoles.size()> by_role_{};
  // Most streams are idle in most cycles, so only those that are awake are driven and sampled.
  PortSet awake_ = 0;
  PortSet full_ = 0;
  std::vector<Alarm> alarms_;
  Feed feed_;
  std::map<std::string, Bytes, std::less<>> signals_;  // filled when the first is asked for

  std::optional<Proposal> offered_;  // and not yet taken
  std::uint64_t proposals_taken_ = 0;
  Cycle proposal_ready_at_ = 0;
  Cycle last_handshake_ = 0;    // on any stream but status, which only trails a request
  Cycle last_write_ = 0;        // to memory
  std::uint32_t next_arrival_;  // the `k` of the next decision, going by their order of arrival
  std::vector<std::uint8_t> numbered_;
  /// Undecided own values. Kept only if the port does not show that a decision is for one of them:
  /// if one port carries all, or if `output` may carry those of the core before a restart.
  Fifo<std::uint32_t> own_values_;
  std::uint32_t first_k_;
  std::uint64_t replayed_ = 0;

  Cycle quiet_cycles_ = kNever / 2;  // from a disturbance to the first look for a period
  Cycle look_at_ = kNever;
  Sleep sleep_;
  std::size_t edges_missed_ = 0;  // in the present cycle
  Cycle skipped_ = 0;
  Cycle turns_ = 0;                     // taken awake
  std::optional<PeriodFinder> finder_;  // unset if the node cannot sleep
  std::optional<Wakefulness> wakefulness_;
  Digest::Reads reads_at_mark_;  // the start of the period under study
  Digest::Reads reads_per_period_;
  CoreStatus last_status_;
  BusState delayed_buses_;  // kept for its buffer
};

}  // namespace ubft
