#pragma once

#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <deque>
#include <memory>
#include <systemc>
#include <tlm>

#include "sim/cluster/cluster.hpp"

namespace ubft {

/// One replica's TLM-2.0 sockets. Any of them may be left unbound.
class ReplicaModule : public sc_core::sc_module {
 public:
  /// Write a value (4 bytes), or a value and its group (8 bytes). The call queues the proposal and
  /// returns.
  tlm_utils::simple_target_socket_optional<ReplicaModule> proposals{"proposals"};
  /// Writes each decision in order, as `m` and then `k` (8 bytes), to address 0.
  tlm_utils::simple_initiator_socket_optional<ReplicaModule> decisions{"decisions"};
  /// Reads and writes the node's memory with no delay. Debug transport works too.
  tlm_utils::simple_target_socket_optional<ReplicaModule> memory{"memory"};

  ReplicaModule(const sc_core::sc_module_name& name, Replica& replica);

 private:
  SC_HAS_PROCESS(ReplicaModule);

  void propose(tlm::tlm_generic_payload& transaction, sc_core::sc_time& delay);
  void access(tlm::tlm_generic_payload& transaction, sc_core::sc_time& delay);
  unsigned peek(tlm::tlm_generic_payload& transaction);
  void deliver();

  Replica* replica_;
  std::deque<Decision> undelivered_;  // so that a slow target never holds up the clock
  sc_core::sc_event decided_;
};

/// A cluster in a SystemC platform, with every check on. It clocks itself from time 0, for as long
/// as the simulation runs, and reports a failed check with SC_REPORT_ERROR.
class ClusterModule : public sc_core::sc_module {
 public:
  explicit ClusterModule(const sc_core::sc_module_name& name, const ClusterOptions& options = {},
                         const CoreDesign& design = linked_design());

  [[nodiscard]] ReplicaModule& replica(int id) {
    return *replicas_.at(static_cast<std::size_t>(id));
  }
  /// Use the cluster to read the digest, statistics and failures, and to call finish().
  [[nodiscard]] Cluster& cluster() { return cluster_; }

 private:
  SC_HAS_PROCESS(ClusterModule);

  void run();

  Cluster cluster_;
  std::vector<std::unique_ptr<ReplicaModule>> replicas_;
};

}  // namespace ubft
