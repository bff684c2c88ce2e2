// Internal. A verilated top module, with its ports by name. The build makes one for each core,
// cluster size and engine.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "sim/core/design.hpp"

namespace ubft {

struct ModelPort {
  std::string_view name;
  bool is_input = false;
  unsigned width = 0;
  MutableBytes storage;
};

/// It becomes a Core once its ports have been given their roles.
class Model : public Core {
 public:
  [[nodiscard]] const std::vector<ModelPort>& ports() const { return ports_; }

  [[nodiscard]] CorePins pins() final { return pins_; }
  void set_pins(CorePins pins) { pins_ = std::move(pins); }

  /// Zeroed storage that lives as long as the model.
  MutableBytes allocate(std::size_t bytes) {
    // In words, to align it for any integer.
    auto& words = spare_.emplace_back((bytes + 7) / 8);
    return {reinterpret_cast<std::uint8_t*>(words.data()), bytes};
  }

 protected:
  void add_port(const ModelPort& port) { ports_.push_back(port); }

 private:
  std::vector<ModelPort> ports_;
  CorePins pins_;
  std::vector<std::vector<std::uint64_t>> spare_;
};

struct ModelMaker {
  int replicas = 0;  // that it was verilated for
  Engine engine = Engine::kNative;
  std::string_view rtl_hash;
  std::unique_ptr<Model> (*make)(VerilatedContext&, const std::string& name) = nullptr;
};

inline constexpr int kAllTraceLevels = 99;

}  // namespace ubft
