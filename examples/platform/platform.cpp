// Three hosts around a cluster. Each proposes a value, and all must hear the same sequence.
#include <iostream>

#include "sim/systemc/cluster_module.hpp"

class Host : public sc_core::sc_module {
 public:
  Host(const sc_core::sc_module_name& name, ubft::ReplicaModule& replica, std::uint32_t value)
      : sc_module(name), value_(value) {
    decisions_.register_b_transport(this, &Host::hear);
    proposals_.bind(replica.proposals);
    memory_.bind(replica.memory);
    replica.decisions.bind(decisions_);
    SC_THREAD(run);
  }

  std::vector<std::uint32_t> heard;
  bool memory_works = false;

 private:
  SC_HAS_PROCESS(Host);

  using Socket = tlm_utils::simple_initiator_socket<Host>;

  static bool transport(Socket& socket, tlm::tlm_command command, std::uint64_t address,
                        std::uint32_t& word) {
    tlm::tlm_generic_payload transaction;
    transaction.set_command(command);
    transaction.set_address(address);
    transaction.set_data_ptr(reinterpret_cast<unsigned char*>(&word));
    transaction.set_data_length(sizeof(word));
    sc_core::sc_time delay;
    socket->b_transport(transaction, delay);
    return transaction.is_response_ok();
  }

  void run() {
    std::uint32_t word = 0;
    memory_works = transport(memory_, tlm::TLM_WRITE_COMMAND, 0x100, value_) &&
                   transport(memory_, tlm::TLM_READ_COMMAND, 0x100, word) && word == value_ &&
                   !transport(memory_, tlm::TLM_READ_COMMAND, std::uint64_t{1} << 48, word);
    wait(value_, sc_core::SC_US);
    transport(proposals_, tlm::TLM_WRITE_COMMAND, 0, value_);
  }

  void hear(tlm::tlm_generic_payload& transaction, sc_core::sc_time& /*delay*/) {
    std::uint32_t value = 0;
    std::memcpy(&value, transaction.get_data_ptr(), sizeof(value));
    heard.push_back(value);
    std::cout << sc_core::sc_time_stamp() << ": " << name() << " hears " << value << '\n';
    transaction.set_response_status(tlm::TLM_OK_RESPONSE);
  }

  std::uint32_t value_;
  Socket proposals_{"proposals"};
  Socket memory_{"memory"};
  tlm_utils::simple_target_socket<Host> decisions_{"decisions"};
};

int sc_main(int /*argc*/, char* /*argv*/[]) {
  ubft::ClusterModule cluster("cluster", {.replicas = 3});
  Host first("first", cluster.replica(0), 20);
  Host second("second", cluster.replica(1), 1);
  Host third("third", cluster.replica(2), 10);
  sc_core::sc_start(50, sc_core::SC_US);

  for (const Host* host : {&first, &second, &third}) {
    if (host->heard != std::vector<std::uint32_t>{1, 10, 20} || !host->memory_works) return 1;
  }
  return 0;
}
