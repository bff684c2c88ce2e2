#pragma once

#include "sim/core/described_design.hpp"

namespace ubft {

/// Internal. Our own core: rtl/core.toml, and what only we know of it.
class UbftDesign : public DescribedDesign {
 public:
  using DescribedDesign::DescribedDesign;

  [[nodiscard]] std::string describe_message(Bytes beat) const override;
  [[nodiscard]] std::unique_ptr<Diagnostician> diagnostician(const CoreSetup& setup) const override;
  [[nodiscard]] std::vector<WaveGroup> wave_groups() const override;
  [[nodiscard]] std::string simulator() const override;
};

}  // namespace ubft
