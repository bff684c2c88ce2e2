#pragma once

#include "sim/kernel/described_design.hpp"

namespace ubft {

/// Internal. Our own core: rtl/core.toml, and what only we know of it.
class UbftDesign : public DescribedDesign {
 public:
  UbftDesign(std::string_view text, const std::filesystem::path& file,
             std::vector<ModelMaker> makers, std::filesystem::path simulator, const Timers* timers);

  [[nodiscard]] std::string describe_message(Bytes beat,
                                             std::optional<std::uint64_t> address) const override;
  [[nodiscard]] std::string_view message_ended_by(const Meta& write, Bytes first_beat,
                                                  int replicas) const override;
  [[nodiscard]] std::optional<int> leader_of(std::uint64_t view, int replicas) const override {
    return static_cast<int>(view % static_cast<std::uint64_t>(replicas));
  }
  [[nodiscard]] std::unique_ptr<Diagnostician> diagnostician(const CoreSetup& setup) const override;
  [[nodiscard]] std::unique_ptr<Adversary> adversary(const CoreSetup& setup,
                                                     const Arsenal& arsenal) const override;
  [[nodiscard]] std::vector<WaveGroup> wave_groups() const override;
  [[nodiscard]] std::string simulator() const override;
};

}  // namespace ubft
