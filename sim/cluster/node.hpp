#pragma once

#include <memory>
#include <variant>
#include <vector>

#include "models/roce/stack.hpp"
#include "sim/bus/axi_port.hpp"
#include "sim/checkers/progress_checker.hpp"
#include "sim/checkers/request_checker.hpp"
#include "sim/cluster/host.hpp"
#include "sim/cluster/replica.hpp"
#include "sim/cluster/word_ports.hpp"
#include "sim/kernel/adversary.hpp"
#include "sim/kernel/design.hpp"

namespace ubft {

/// Internal. A replica at its pins: a transactor on each port joins the core to its kvstore, RoCE
/// stack and memory.
class Node final : public Replica {
 public:
  /// `options` must have its defaults filled in.
  Node(Context& context, const ClusterOptions& options, const CoreDesign& design,
       const CoreSetup& setup, std::unique_ptr<Core> core, RoceStack& stack,
       ProgressChecker& progress);

  [[nodiscard]] CoreStatus status() const override;
  [[nodiscard]] bool is_done() const override { return host_.done_at() != kNever; }

 private:
  friend class Cluster;

  using Transactor = std::variant<Inlet, Outlet, AxiPort>;
  using PortSet = std::uint64_t;  // a bit for each of `ports_`

  struct Alarm {
    const Wire* valid;
    PortSet port;
  };

  void attach(const CorePort& port, Context& context, const ClusterOptions& options);
  [[nodiscard]] PortSet port_with(Port role) const {
    return by_role_[static_cast<std::size_t>(role)];
  }
  /// The transactor for `role`, or null if the core lacks that port.
  template <typename Stream>
  [[nodiscard]] Stream* find(Port role);
  [[nodiscard]] RequestChecker::Waiting waiting_on_pins();
  /// Whether the core offers a beat on any stream that has a role.
  [[nodiscard]] bool offers_a_beat() const;
  void judge_leftovers(Cycle patience);

  void set_reset(bool active) const;
  void settle_sample_in_reset(VerilatorSession& session);
  void drive_settle_sample(std::uint32_t clock_levels, VerilatorSession& session);

  /// `levels` has a bit for each clock, as in ClockEdge.
  void set_clocks(std::uint32_t levels, VerilatorSession& session) {
    *pins_.clk = levels & 1;
    for (const CorePins::FurtherClock& clock : pins_.further_clocks)
      *clock.pin = (levels >>= 1) & 1;
    core_->eval();
    session.report_to(scope_);
  }

  void drive();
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
  void take_request(const Meta& request);

  void publish(const Transfer& transfer);

  int id_;        // the node number
  int identity_;  // the replica that this node poses as, if it is a copy
  bool keep_history_;
  bool has_k_;
  bool has_one_port_for_all_;  // one port carries own decisions and those of others
  Scope scope_;
  std::unique_ptr<Core> core_;
  CorePins pins_;
  RoceStack* stack_;
  ProgressChecker* progress_;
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

  Cycle proposal_ready_at_ = 0;
  Cycle last_handshake_ = 0;    // on any stream but status, which only trails a request
  Cycle last_write_ = 0;        // to memory
  std::uint32_t next_arrival_;  // the `k` of the next decision, going by their order of arrival
  std::vector<std::uint8_t> numbered_;
  /// Undecided own values. Kept only if the port does not show whose proposal a decision is for.
  Fifo<std::uint32_t> own_values_;
};

}  // namespace ubft
