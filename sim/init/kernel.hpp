// Internal. All that `init` has found out about a kernel.
#pragma once

#include "sim/init/registers.hpp"
#include "sim/init/stream_roles.hpp"

namespace ubft {

struct Kernel {
  /// Something that the host sets before the kernel starts: a register, or else a pin.
  struct Setting {
    std::string name;
    unsigned bits = 0;
    std::optional<std::uint64_t> address;
    std::optional<bool> is_pointer;
  };

  Sources sources;
  std::vector<HeaderPort> ports;
  Buses buses;
  StreamRoles roles;
  /// The main clock and the main reset come first.
  std::vector<std::string> clocks, resets;
  std::optional<std::string> control;
  std::optional<RegisterMap> registers;
  std::vector<Setting> settings;
  std::optional<std::string> start_pin, done_pin;
  /// Inputs that would stop the kernel if they were 0.
  std::vector<std::string> enables;
  /// Inputs that nothing can set.
  std::vector<std::string> tied_low;

  Kernel(Sources chosen, std::vector<HeaderPort> all_ports);

  [[nodiscard]] bool takes_proposals() const { return roles.input.stream.has_value(); }
  [[nodiscard]] bool uses_roce() const { return roles.meta.stream.has_value(); }
  /// Whether the ports are named as HLS and Vitis's wizard name them.
  [[nodiscard]] bool is_from_vitis() const { return !clocks.empty() && clocks[0] == "ap_clk"; }
  [[nodiscard]] bool starts_by_register() const;
  /// A kernel that serves proposals is taken to run for ever.
  [[nodiscard]] bool can_be_done() const;
  [[nodiscard]] std::optional<std::string> size_parameter() const;
  [[nodiscard]] int replicas() const;

 private:
  void sort_input(const HeaderPort& pin);
  void add_register(const Register& argument);
};

}  // namespace ubft
