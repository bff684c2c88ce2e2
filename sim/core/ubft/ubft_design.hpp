#pragma once

#include "sim/core/described_design.hpp"
#include "sim/core/ubft/line.hpp"

namespace ubft {

/// Internal. Our own core: rtl/core.toml, and what only we know of it.
class UbftDesign : public DescribedDesign {
 public:
  using DescribedDesign::DescribedDesign;

  [[nodiscard]] std::string describe_message(Bytes beat) const override {
    return line::describe(beat);
  }
};

}  // namespace ubft
