#include "sim/systemc/cluster_module.hpp"

#include <utility>

namespace ubft {
namespace {

constexpr std::size_t kStackBytes = 8 << 20;  // a verilated core outgrows SystemC's default

/// Sets the response status: an error for byte enables or streaming, which these sockets do not
/// support.
bool is_plain(tlm::tlm_generic_payload& transaction) {
  const unsigned width = transaction.get_streaming_width();
  if (transaction.get_byte_enable_ptr() != nullptr) {
    transaction.set_response_status(tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE);
  } else if (width != 0 && width < transaction.get_data_length()) {
    transaction.set_response_status(tlm::TLM_BURST_ERROR_RESPONSE);
  } else {
    transaction.set_response_status(tlm::TLM_OK_RESPONSE);
  }
  return transaction.is_response_ok();
}

ClusterOptions under_systemc(ClusterOptions options) {
  options.engine = Engine::kSystemC;
  return options;
}

}  // namespace

ReplicaModule::ReplicaModule(const sc_core::sc_module_name& name, Replica& replica)
    : sc_module(name), replica_(&replica) {
  proposals.register_b_transport(this, &ReplicaModule::propose);
  memory.register_b_transport(this, &ReplicaModule::access);
  memory.register_transport_dbg(this, &ReplicaModule::peek);
  replica.kvstore().on_apply([this](const Decision& decision) {
    if (decisions.size() == 0) return;
    undelivered_.push_back(decision);
    decided_.notify();
  });
  SC_THREAD(deliver);
}

void ReplicaModule::propose(tlm::tlm_generic_payload& transaction, sc_core::sc_time& delay) {
  const unsigned length = transaction.get_data_length();
  if (!is_plain(transaction)) return;
  if (!transaction.is_write())
    return transaction.set_response_status(tlm::TLM_COMMAND_ERROR_RESPONSE);
  if (length != 4 && length != 8)
    return transaction.set_response_status(tlm::TLM_BURST_ERROR_RESPONSE);
  wait(std::exchange(delay, sc_core::SC_ZERO_TIME));
  Bits<Proposal::kWidth> word;
  std::copy_n(transaction.get_data_ptr(), length, word.bytes.begin());
  replica_->kvstore().propose(Proposal::unpack(word.bytes));
}

void ReplicaModule::access(tlm::tlm_generic_payload& transaction, sc_core::sc_time& delay) {
  if (!is_plain(transaction)) return;
  wait(std::exchange(delay, sc_core::SC_ZERO_TIME));
  if (peek(transaction) != transaction.get_data_length()) {
    transaction.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
  }
}

unsigned ReplicaModule::peek(tlm::tlm_generic_payload& transaction) {
  Memory& local = replica_->memory();
  const MutableBytes bytes(transaction.get_data_ptr(), transaction.get_data_length());
  if (!Region{.size = local.capacity()}.holds(transaction.get_address(), bytes.size())) return 0;
  if (transaction.is_read()) local.read(transaction.get_address(), bytes);
  if (transaction.is_write()) local.write(transaction.get_address(), bytes);
  return transaction.get_data_length();
}

void ReplicaModule::deliver() {
  constexpr unsigned kBytes = Decision::kLayout.used_bits() / 8;
  for (;; undelivered_.pop_front()) {
    while (undelivered_.empty()) wait(decided_);
    Bits<Decision::kWidth> word = undelivered_.front().pack();
    tlm::tlm_generic_payload transaction;
    transaction.set_write();
    transaction.set_data_ptr(word.bytes.data());
    transaction.set_data_length(kBytes);
    transaction.set_streaming_width(kBytes);
    sc_core::sc_time delay;
    decisions->b_transport(transaction, delay);
    if (transaction.is_response_error()) {
      SC_REPORT_ERROR("ubft-sim", ("a decision got " + transaction.get_response_string()).c_str());
    }
    wait(delay);
  }
}

ClusterModule::ClusterModule(const sc_core::sc_module_name& name, const ClusterOptions& options,
                             const CoreDesign& design)
    : sc_module(name), cluster_(under_systemc(options), design, Cluster::kHeldInReset) {
  for (int id = 0; id < options.replicas; ++id) {
    replicas_.push_back(std::make_unique<ReplicaModule>(fmt::format("sockets{}", id).c_str(),
                                                        cluster_.replica(id)));
  }
  SC_THREAD(run);
  set_stack_size(kStackBytes);
}

void ClusterModule::run() {
  try {
    cluster_.reset();
    for (;;) cluster_.run_for(1);
  } catch (const std::runtime_error& error) {
    SC_REPORT_ERROR("ubft-sim", error.what());
  }
}

}  // namespace ubft
