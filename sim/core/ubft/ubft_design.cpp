#include "sim/core/ubft/ubft_design.hpp"

#include "sim/core/ubft/ubft_diagnostician.hpp"

namespace ubft {

std::string UbftDesign::describe_message(Bytes beat) const { return line::describe(beat); }

std::unique_ptr<Diagnostician> UbftDesign::diagnostician(const CoreSetup& setup) const {
  return std::make_unique<UbftDiagnostician>(setup.replicas, setup.first_k);
}

std::vector<WaveGroup> UbftDesign::wave_groups() const {
  using enum WaveGroup::Radix;
  std::vector<WaveGroup> groups{{"message sent",
                                 {{"data_valid_o", kBinary},
                                  {"data_o.message.kind[3:0]", kName},
                                  {"data_o.message.number[31:0]", kDecimal}}},
                                {"message received",
                                 {{"received", kBinary},
                                  {"received_sender[2:0]", kDecimal},
                                  {"message.kind[3:0]", kName},
                                  {"message.number[31:0]", kDecimal}}},
                                {"slots",
                                 {{"locked[31:0]", kDecimal},
                                  {"delivered[31:0]", kDecimal},
                                  {"validated[31:0]", kDecimal},
                                  {"u_promises.will_commit[31:0]", kDecimal},
                                  {"decided[31:0]", kDecimal},
                                  {"executed[31:0]", kDecimal}}},
                                {"executor", {{"u_executor.state_q[1:0]", kName}}},
                                {"validator", {{"u_validator.state_q[2:0]", kName}}},
                                {"writer", {{"u_writer.state_q[2:0]", kName}}}};
  for (WaveGroup& group : groups) {
    for (auto& signal : group.signals) signal.first.insert(0, "ubft_core.u_replica.");
  }
  return groups;
}

std::string UbftDesign::simulator() const {
  // In the checkout that built this program, `dev` builds it again from today's RTL.
  const std::filesystem::path program = DescribedDesign::simulator();
  std::error_code missing;
  const std::filesystem::path dev = std::filesystem::canonical(folder() / "../dev", missing);
  const bool built_there =
      !missing && this_program().string().starts_with(dev.parent_path().string() + "/build");
  return built_there && program.filename() == "ubft-sim" ? dev : program;
}

}  // namespace ubft
