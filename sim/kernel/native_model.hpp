#pragma once

#include <verilated_fst_c.h>

#include "sim/kernel/model.hpp"

namespace ubft {

/// Internal. A model from `verilator --cc`. The build generates its ubft_ports_of() and
/// ubft_layout_of().
template <typename Top>
class NativeModel final : public Model {
 public:
  NativeModel(VerilatedContext& context, const std::string& name) : top_(&context, name.c_str()) {
    ports_ = ubft_ports_of(top_);
  }

  void eval() override { top_.eval(); }
  void trace(VerilatedFstC& tracer) override { top_.trace(&tracer, kAllTraceLevels); }
  [[nodiscard]] StateLayout layout() override { return ubft_layout_of(top_); }

  static std::unique_ptr<Model> make(VerilatedContext& context, const std::string& name) {
    return std::make_unique<NativeModel>(context, name);
  }

 private:
  Top top_;
};

}  // namespace ubft
