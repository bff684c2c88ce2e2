#pragma once

#include <verilated_fst_c.h>

#include "sim/core/model.hpp"

namespace ubft {

/// Internal. A model from `verilator --cc`. The build generates `Ports`, which visits each port.
template <typename Top, typename Ports>
class NativeModel final : public Model {
 public:
  NativeModel(VerilatedContext& context, const std::string& name) : top_(&context, name.c_str()) {
    Ports::visit(top_, [&](std::string_view port, auto& storage, bool is_input, unsigned width) {
      add_port({port, is_input, width, bytes_of(storage)});
    });
  }

  void eval() override { top_.eval(); }
  void trace(VerilatedFstC& tracer) override { top_.trace(&tracer, kAllTraceLevels); }

  static std::unique_ptr<Model> make(VerilatedContext& context, const std::string& name) {
    return std::make_unique<NativeModel>(context, name);
  }

 private:
  Top top_;
};

}  // namespace ubft
