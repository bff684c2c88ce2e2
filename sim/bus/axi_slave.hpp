#pragma once

#include "models/host/memory.hpp"
#include "sim/bus/axi.hpp"
#include "sim/bus/axi_options.hpp"
#include "sim/bus/bus_state.hpp"
#include "sim/bus/pins.hpp"
#include "sim/bus/stalls.hpp"

namespace ubft {

/// Internal. Sets a pin that the master may lack.
inline void drive_optional(std::uint8_t* pin, std::uint64_t value) {
  if (pin != nullptr) *pin = static_cast<std::uint8_t>(value);
}

/// Internal. State that the read side and the write side of a memory port each have their own copy
/// of.
struct AxiSlave {
  /// `direction` is "read" or "write".
  AxiSlave(Memory& backing, const Scope& place, const AxiMemoryOptions& options,
           std::string_view direction, std::size_t data_bytes);

  AxiResponse judge(const AxiBurst& burst) {
    if (!memory->core_may_use(burst.begin(), burst.end() - burst.begin())) return refuse(burst);
    return errors.chance(error_probability) ? AxiResponse::kSlaveError : AxiResponse::kOkay;
  }
  [[nodiscard]] AxiResponse refuse(const AxiBurst& burst) const;

  /// For RUSER or BUSER while valid is low.
  static void scribble_user(const Signal& user, Random& garbage) {
    if (user.bytes.empty()) return;
    garbage.scribble(user.bytes);
    user.trim();
  }

  void visit(BusState& state) {
    state.add(room, garbage, errors);
    stalls.visit(state);
  }

  Memory* memory;
  std::size_t bus_bytes;
  AxiHabits habits;
  double error_probability;
  std::size_t outstanding;
  std::size_t room;  // how many more bursts can be accepted
  Stalls stalls;
  Random garbage;
  Random errors;
  std::string_view name;
  Scope scope;
};

}  // namespace ubft
