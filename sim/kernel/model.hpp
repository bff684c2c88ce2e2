// Internal. A verilated top module, with its ports by name. The build makes one model for each
// core, cluster size and engine. Every model includes this header, so keep its includes few.
#pragma once

#include <memory>
#include <string>

#include "sim/bus/port_list.hpp"
#include "sim/kernel/state_layout.hpp"

class VerilatedContext;
class VerilatedFstC;

namespace ubft {

enum class Engine { kNative, kSystemC };

class Model {
 public:
  Model() = default;
  Model(const Model&) = delete;
  Model& operator=(const Model&) = delete;
  virtual ~Model() = default;

  [[nodiscard]] const PortList& ports() const { return ports_; }
  virtual void eval() = 0;
  virtual void trace(VerilatedFstC& tracer) = 0;
  /// Has no bytes if the engine keeps some of the state itself.
  [[nodiscard]] virtual StateLayout layout() { return {}; }

 protected:
  PortList ports_;
};

struct ModelMaker {
  int replicas = 0;  // the cluster size that the model was verilated for
  Engine engine = Engine::kNative;
  std::string_view rtl_hash;
  std::unique_ptr<Model> (*make)(VerilatedContext&, const std::string& name) = nullptr;
};

inline constexpr int kAllTraceLevels = 99;

}  // namespace ubft
