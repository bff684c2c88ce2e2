#include "sim/init/kernel.hpp"

#include "models/base/error.hpp"
#include "models/base/format.hpp"
#include "models/io/files.hpp"
#include "sim/build/strings.hpp"
#include "sim/init/names.hpp"

namespace ubft {
namespace {

constexpr unsigned kWidestValue = 64;

/// A Vitis name (`ap_`) comes first, and then the shortest, so `clk` beats `clk_2` and `rx_clk`.
void put_main_first(std::vector<std::string>& pins) {
  std::ranges::stable_sort(pins, {}, [](const std::string& name) {
    return std::pair(!name.starts_with("ap_"), name.size());
  });
}

std::optional<std::string> control_among(const std::vector<Buses::Axi>& slaves) {
  std::optional<std::string> chosen;
  for (const Buses::Axi& slave : slaves) {
    if (slave.has_bursts) continue;
    if (!chosen || lower_case(slave.prefix) == "s_axi_control") chosen = slave.prefix;
  }
  return chosen;
}

}  // namespace

Kernel::Kernel(Sources chosen, std::vector<HeaderPort> all_ports)
    : sources(std::move(chosen)),
      ports(std::move(all_ports)),
      buses(ports),
      roles(buses.streams),
      control(control_among(buses.slaves)) {
  if (control) registers = find_registers(sources, *control);
  if (registers) {
    for (const Register& argument : registers->arguments) add_register(argument);
    if (settings.size() > kMostRegisters) {
      throw InputError(fmt::format("{}: more than the limit of {} registers",
                                   shell_path(registers->file), kMostRegisters));
    }
  }
  for (const HeaderPort& pin : buses.inputs) sort_input(pin);
  put_main_first(clocks);
  put_main_first(resets);
  for (const HeaderPort& pin : buses.outputs) {
    if (pin.width == 1 && is_one_of(lower_case(pin.name), {"ap_done", "done"})) done_pin = pin.name;
  }
}

void Kernel::sort_input(const HeaderPort& pin) {
  const std::string name = lower_case(pin.name);
  const bool is_bit = pin.width == 1;
  if (is_bit && names_clock(pin.name)) {
    clocks.push_back(pin.name);
  } else if (is_bit && names_reset(pin.name)) {
    resets.push_back(pin.name);
  } else if (is_bit && !start_pin && is_one_of(name, {"ap_start", "start"})) {
    start_pin = pin.name;
  } else if (is_bit && (name == "ap_continue" || names_clock_enable(pin.name))) {
    enables.push_back(pin.name);
  } else if (pin.width <= kWidestValue && settings.size() < 2 * kMostRegisters) {
    settings.push_back({pin.name, pin.width});
  } else {
    tied_low.push_back(pin.name);
  }
}

void Kernel::add_register(const Register& argument) {
  if (argument.bits <= kWidestValue) {
    settings.push_back({argument.name, argument.bits, argument.address, argument.is_pointer});
    return;
  }
  for (unsigned word = 0; word * 32 < argument.bits; ++word) {
    settings.push_back(
        {fmt::format("{}_{}", argument.name, word), 32, argument.address + 4 * word, false});
  }
}

bool Kernel::starts_by_register() const {
  return registers ? registers->has_start : control && is_from_vitis() && !start_pin;
}

bool Kernel::can_be_done() const {
  return !takes_proposals() && (done_pin || starts_by_register());
}

std::optional<std::string> Kernel::size_parameter() const {
  const auto found = std::ranges::find_if(sources.top_parameters, names_cluster_size);
  return found == sources.top_parameters.end() ? std::nullopt : std::optional(*found);
}

int Kernel::replicas() const {
  if (!uses_roce()) return 1;
  const bool knows_size =
      size_parameter() || std::ranges::any_of(settings, names_cluster_size, &Setting::name);
  return takes_proposals() || knows_size ? 3 : 2;
}

}  // namespace ubft
