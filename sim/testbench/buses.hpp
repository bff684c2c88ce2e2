// What a test holds of each bus on a bench. A call that waits runs the clock, and throws
// CheckFailed if a check fails meanwhile. Do not derive from these classes, which may gain
// functions.
#pragma once

#include <optional>
#include <string>

#include "sim/bus/axi.hpp"
#include "sim/bus/axi_options.hpp"
#include "sim/testbench/packet.hpp"

namespace ubft {

/// `clock` is needed only if the clocks' periods differ, and the prefix does not show which is the
/// bus's own.
struct BusOptions {
  double stall = 0;  // the chance that the bench holds a channel up in a cycle
  std::string clock;
};

struct SinkOptions {
  double stall = 0;
  bool wait_for_valid = false;    // TREADY rises only after TVALID has
  bool flag_empty_beats = false;  // a beat without a kept byte is legal, but usually a bug
  std::string clock;
};

struct MemoryOptions {
  double stall = 0;
  Cycle latency = AxiMemoryOptions().latency;
  double error_probability = 0;  // that a burst gets SLVERR
  AxiHabits habits;
  std::string clock;
};

/// Drives an AXI4-Stream input.
class Source {
 public:
  /// Queues the packet, and returns at once. Throws InputError if the stream cannot carry it.
  virtual void send(Packet packet) = 0;
  /// Whether the design has taken everything.
  [[nodiscard]] virtual bool idle() const = 0;

 protected:
  ~Source() = default;
};

/// Takes an AXI4-Stream output. Packets that differ in TID or TDEST may interleave.
class Sink {
 public:
  /// Waits for the next whole packet.
  virtual Packet receive() = 0;
  /// How many packets receive() would return without waiting.
  [[nodiscard]] virtual std::size_t waiting() const = 0;
  /// Keeps TREADY low until resume().
  virtual void pause() = 0;
  virtual void resume() = 0;

 protected:
  ~Sink() = default;
};

struct AccessOptions {
  std::optional<std::uint8_t> strobe;  // of a write; by default every byte
  AxiResponse expect = AxiResponse::kOkay;
};

/// Drives an AXI4-Lite slave. Each access waits for its response.
class Control {
 public:
  virtual std::uint64_t read(std::uint64_t address, const AccessOptions& options = {}) = 0;
  virtual void write(std::uint64_t address, std::uint64_t data,
                     const AccessOptions& options = {}) = 0;

 protected:
  ~Control() = default;
};

}  // namespace ubft
