#pragma once

#include <memory>
#include <vector>

#include "models/adversary.hpp"
#include "models/kvstore.hpp"
#include "models/roce/stack.hpp"
#include "sim/bus/axi_memory.hpp"
#include "sim/bus/stream.hpp"
#include "sim/checkers/progress_checker.hpp"
#include "sim/cluster/options.hpp"
#include "sim/cluster/starter.hpp"
#include "sim/core/design.hpp"

namespace ubft {

/// What a core says of itself on its status outputs. One without them says 0.
struct CoreStatus {
  std::uint64_t view = 0;
  bool slow = false;
  std::uint64_t ignored = 0;  // a bit per replica
  bool left_behind = false;
};

/// One core, with a transactor on each port that joins it to its kvstore, RoCE stack and memory.
class Replica {
 public:
  /// Internal. The options have their defaults filled in.
  Replica(Context& context, const ClusterOptions& options, const CoreDesign& design,
          const CoreSetup& setup, std::unique_ptr<Core> core, RoceStack& stack,
          ProgressChecker& progress);

  void propose(std::uint32_t value, std::uint32_t group = 0) { kvstore_.propose({value, group}); }

  [[nodiscard]] const std::vector<Decision>& output() const { return outputs_; }
  [[nodiscard]] const std::vector<Decision>& remote_updates() const { return remote_updates_; }

  [[nodiscard]] KvStore& kvstore() { return kvstore_; }
  [[nodiscard]] Memory& memory() { return stack_->memory(); }
  [[nodiscard]] CoreStatus status() const;

 private:
  friend class Cluster;

  struct SignerPort {
    Signer engine;
    StreamSink<Payload> request;
    StreamSource<Payload> reply;
  };

  void set_reset(bool active) const { *pins_.reset = active == pins_.reset_is_high ? 1 : 0; }
  void drive_settle_sample(VerilatorSession& session);
  void drive();
  void sample();
  void sample_signer();

  void set_clock(bool high, VerilatorSession& session) {
    *pins_.clk = high ? 1 : 0;
    core_->eval();
    session.report_to(scope_);
  }

  template <typename Word>
  void publish(Port port, const Beat<Word>& beat);

  int id_;        // its node
  int identity_;  // another, if it is a copy
  bool keep_history_;
  Scope scope_;
  std::unique_ptr<Core> core_;
  CorePins pins_;
  RoceStack* stack_;
  ProgressChecker* progress_;
  KvStore kvstore_;
  Feed feed_;
  Cycle proposal_ready_at_ = 0;
  Cycle last_handshake_ = 0;  // but for status, which only trails a request

  StreamSource<Proposal> input_;
  StreamSink<Decision> output_;
  StreamSink<Decision> remote_update_;
  StreamSink<Meta> tx_meta_;
  StreamSink<Payload> tx_data_;
  StreamSource<Status> tx_status_;
  std::vector<AxiMemory> memory_ports_;
  Starter starter_;
  std::optional<SignerPort> signer_;
  std::unique_ptr<Adversary> adversary_;

  std::vector<Decision> outputs_;
  std::vector<Decision> remote_updates_;
};

}  // namespace ubft
