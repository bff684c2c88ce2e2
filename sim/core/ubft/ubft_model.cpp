// Compiled once per cluster size. The build gives UBFT_REPLICAS, and the model's class and header.
#include <verilated_fst_c.h>

#include UBFT_MODEL_HEADER
#include "sim/core/ubft/ubft_design.hpp"

namespace ubft {
namespace {

class UbftCore final : public Core {
 public:
  UbftCore(VerilatedContext& context, const CoreSetup& setup)
      : model_(&context, ("replica" + std::to_string(setup.replica)).c_str()) {
    model_.replica_id = static_cast<std::uint8_t>(setup.replica);
    model_.first_k = setup.first_k;
  }

  CorePins pins() override {
    return {.clk = &model_.clk,
            .rst_n = &model_.rst_n,
            .input = UBFT_STREAM_PINS(model_, input),
            .output = UBFT_STREAM_PINS(model_, output),
            .remote_update = UBFT_STREAM_PINS(model_, remoteUpdate),
            .tx_meta = UBFT_PACKET_PINS(model_, m_axis_tx_meta),
            .tx_data = UBFT_PACKET_PINS(model_, m_axis_tx_data),
            .tx_status = UBFT_STREAM_PINS(model_, s_axis_tx_status),
            .memory = UBFT_AXI_PINS(model_, m_axi, 4)};
  }

  void eval() override { model_.eval(); }

  void trace(VerilatedFstC& tracer) override {
    constexpr int kAllLevels = 99;
    model_.trace(&tracer, kAllLevels);
  }

 private:
  UBFT_MODEL model_;
};

std::unique_ptr<Core> instantiate(VerilatedContext& context, const CoreSetup& setup) {
  return std::make_unique<UbftCore>(context, setup);
}

}  // namespace

template <>
UbftModel ubft_model<UBFT_REPLICAS>() {
  return {instantiate, UBFT_RTL_HASH};
}

}  // namespace ubft
