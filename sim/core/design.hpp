// All that the framework knows of a core. The rest of it sees only pins.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "models/memory.hpp"
#include "sim/bus/pins.hpp"

class VerilatedContext;
class VerilatedFstC;

namespace ubft {

struct CorePins {
  Wire* clk = nullptr;
  Wire* rst_n = nullptr;
  StreamPins input, output, remote_update, tx_meta, tx_data, tx_status;
  AxiPins memory;
};

/// One verilated instance.
class Core {
 public:
  Core() = default;
  Core(const Core&) = delete;
  Core& operator=(const Core&) = delete;
  virtual ~Core() = default;

  [[nodiscard]] virtual CorePins pins() = 0;
  virtual void eval() = 0;
  virtual void trace(VerilatedFstC& tracer) = 0;
};

struct CoreSetup {
  int replica = 0;
  int replicas = 0;
  std::uint32_t first_k = 0;
};

class CoreDesign {
 public:
  CoreDesign() = default;
  CoreDesign(const CoreDesign&) = delete;
  CoreDesign& operator=(const CoreDesign&) = delete;
  virtual ~CoreDesign() = default;

  /// Throws InputError for a cluster size that was not verilated.
  [[nodiscard]] virtual std::unique_ptr<Core> instantiate(VerilatedContext& context,
                                                          const CoreSetup& setup) const = 0;

  /// What one replica uses of its memory, and opens to its peers.
  [[nodiscard]] virtual std::vector<Region> regions(const CoreSetup& setup) const = 0;

  [[nodiscard]] virtual std::string rtl_hash() const = 0;

  /// A beat of `m_axis_tx_data` in words, or nothing if the design does not know it.
  [[nodiscard]] virtual std::string describe_message(Bytes /*beat*/) const { return {}; }
};

/// The design of the core library that this program is linked with.
const CoreDesign& linked_design();

}  // namespace ubft
