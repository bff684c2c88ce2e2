#include "sim/ubft/ubft_design.hpp"

#include "sim/ubft/ubft_adversary.hpp"
#include "sim/ubft/ubft_diagnostician.hpp"

namespace ubft {

UbftDesign::UbftDesign(std::string_view text, const std::filesystem::path& file,
                       std::vector<ModelMaker> makers, std::filesystem::path simulator,
                       const Timers* timers)
    : DescribedDesign(text, file, std::move(makers), std::move(simulator), timers) {
  declare(message_kinds());
}

std::unique_ptr<Adversary> UbftDesign::adversary(const CoreSetup& setup,
                                                 const Arsenal& arsenal) const {
  return std::make_unique<UbftAdversary>(setup, arsenal);
}

std::string UbftDesign::describe_message(Bytes beat, std::optional<std::uint64_t> address) const {
  return address ? line::describe(beat, *address) : line::describe(beat);
}

std::string_view UbftDesign::message_ended_by(const Meta& write, Bytes first_beat,
                                              int replicas) const {
  constexpr std::uint64_t kHalf = line::kRecordBytes / 2;
  const bool is_second_half = line::is_second_half(write.raddr);
  if (is_second_half && write.raddr < line::kRegions) return name_of(line::Message::kRegister);
  // In a mailbox, the address alone tells the message.
  const std::optional<line::Message> message =
      line::message_of(write.raddr - (is_second_half ? kHalf : 0), first_beat);
  // With three replicas, a whole record can be as short as a first half.
  const bool is_first_half =
      !is_second_half && write.len == kHalf && (replicas > 3 || message == line::Message::kBatches);
  return message && !is_first_half ? name_of(*message) : "";
}

std::unique_ptr<Diagnostician> UbftDesign::diagnostician(const CoreSetup& setup) const {
  return std::make_unique<UbftDiagnostician>(setup.replicas, setup.first_k);
}

std::vector<WaveGroup> UbftDesign::wave_groups() const {
  using enum WaveGroup::Radix;
  std::vector<WaveGroup> groups{{"message sent",
                                 {{"u_fast.line_data_valid", kBinary},
                                  {"u_fast.line_o.message.kind[3:0]", kName},
                                  {"u_fast.line_o.message.number[31:0]", kDecimal}}},
                                {"message received",
                                 {{"u_fast.received", kBinary},
                                  {"u_fast.received_sender[2:0]", kDecimal},
                                  {"u_fast.message.kind[3:0]", kName},
                                  {"u_fast.message.number[31:0]", kDecimal}}},
                                {"slots",
                                 {{"progress.locked[31:0]", kDecimal},
                                  {"progress.delivered[31:0]", kDecimal},
                                  {"progress.validated[31:0]", kDecimal},
                                  {"u_fast.u_promises.will_commit[31:0]", kDecimal},
                                  {"settled.certified[31:0]", kDecimal},
                                  {"progress.decided[31:0]", kDecimal},
                                  {"progress.executed[31:0]", kDecimal}}},
                                {"slow path",
                                 {{"status_view[15:0]", kDecimal},
                                  {"status_slow", kBinary},
                                  {"unit[3:0]", kName},
                                  {"op.code[4:0]", kName}}},
                                {"executor", {{"u_fast.u_executor.state_q[2:0]", kName}}},
                                {"validator", {{"u_fast.u_validator.state_q[2:0]", kName}}},
                                {"writer", {{"u_fast.u_writer.state_q[2:0]", kName}}}};
  for (WaveGroup& group : groups) {
    for (auto& signal : group.signals) signal.first.insert(0, "ubft_core.");
  }
  return groups;
}

std::string UbftDesign::simulator() const {
  // In the checkout that built this program, name `dev`, which rebuilds it from the current RTL.
  const std::filesystem::path program = DescribedDesign::simulator();
  std::error_code missing;
  const std::filesystem::path dev = std::filesystem::canonical(folder() / "../dev", missing);
  const bool built_there =
      !missing && this_program().string().starts_with(dev.parent_path().string() + "/build");
  return built_there && program.filename() == "ubft-sim" ? dev : program;
}

}  // namespace ubft
