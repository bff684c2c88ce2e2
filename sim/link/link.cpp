#include "sim/link/link_design.hpp"
#include "sim/ubft/ubft_design.hpp"

namespace ubft {

const CoreDesign& link_described_core(const LinkedCore& core) {
  return link_design<DescribedDesign>(core);
}

const CoreDesign& link_our_core(const LinkedCore& core) { return link_design<UbftDesign>(core); }

}  // namespace ubft
