#pragma once

#include <memory>
#include <vector>

#include "models/kvstore.hpp"
#include "models/roce/stack.hpp"
#include "sim/bus/axi_memory.hpp"
#include "sim/bus/stream.hpp"
#include "sim/checkers/progress_checker.hpp"
#include "sim/cluster/options.hpp"
#include "sim/cluster/starter.hpp"
#include "sim/core/design.hpp"

namespace ubft {

/// One core, with a transactor on each port that joins it to its kvstore, RoCE stack and memory.
class Replica {
 public:
  /// Internal. The options have their defaults filled in.
  Replica(Context& context, const ClusterOptions& options, const CoreTraits& traits, int id,
          std::unique_ptr<Core> core, RoceStack& stack, ProgressChecker& progress);

  void propose(std::uint32_t value, std::uint32_t group = 0) { kvstore_.propose({value, group}); }

  [[nodiscard]] const std::vector<Decision>& output() const { return outputs_; }
  [[nodiscard]] const std::vector<Decision>& remote_updates() const { return remote_updates_; }

  [[nodiscard]] KvStore& kvstore() { return kvstore_; }
  [[nodiscard]] Memory& memory() { return stack_->memory(); }

 private:
  friend class Cluster;

  void set_reset(bool active) const { *pins_.reset = active == pins_.reset_is_high ? 1 : 0; }
  void drive_settle_sample(VerilatorSession& session);
  void drive();
  void sample();

  void set_clock(bool high, VerilatorSession& session) {
    *pins_.clk = high ? 1 : 0;
    core_->eval();
    session.report_to(scope_);
  }

  template <typename Word>
  void publish(Port port, const Beat<Word>& beat);

  int id_;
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

  std::vector<Decision> outputs_;
  std::vector<Decision> remote_updates_;
};

}  // namespace ubft
