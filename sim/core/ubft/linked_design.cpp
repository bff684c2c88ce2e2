// Compiled once per core library, with UBFT_SIZES listing the cluster sizes in it.
#include "sim/core/ubft/ubft_design.hpp"

namespace ubft {

const CoreDesign& linked_design() {
  static const UbftDesign kDesign = UbftDesign::with_sizes<UBFT_SIZES>();
  return kDesign;
}

}  // namespace ubft
