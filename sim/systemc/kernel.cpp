#include "sim/systemc/kernel.hpp"

#include <systemc>

#include "models/base/error.hpp"

namespace ubft::systemc {
namespace {

void run_for(const sc_core::sc_time& time) {
  if (sc_core::sc_get_status() == sc_core::SC_RUNNING) {
    sc_core::wait(time);
  } else {
    sc_core::sc_start(time);
  }
}

}  // namespace

const char* module_name(const std::string& name) {
  if (sc_core::sc_get_status() > sc_core::SC_BEFORE_END_OF_ELABORATION) {
    throw InputError("SystemC elaborates once, so a process can run only one cluster with it");
  }
  sc_core::sc_report_handler::set_actions(sc_core::SC_ID_NO_SC_START_ACTIVITY_,
                                          sc_core::SC_DO_NOTHING);
  return name.c_str();
}

void run_until(Picoseconds time) {
  const auto until = sc_core::sc_time::from_value(time);  // Verilator insists on picoseconds
  if (sc_core::sc_time_stamp() < until) run_for(until - sc_core::sc_time_stamp());
}

void settle() {
  // The first delta cycle updates the inputs. The second evaluates the module and updates its
  // outputs.
  run_for(sc_core::SC_ZERO_TIME);
  run_for(sc_core::SC_ZERO_TIME);
}

}  // namespace ubft::systemc

// SystemC needs an sc_main(), even in a program with its own main(). A platform's own sc_main()
// replaces this weak one.
[[gnu::weak]] int sc_main(int /*argc*/, char* /*argv*/[]) { return 1; }
