#include "sim/core/ubft/ubft_design.hpp"

#include <fmt/core.h>

#include "models/base/error.hpp"
#include "sim/core/ubft/line.hpp"

namespace ubft {

std::unique_ptr<Core> UbftDesign::instantiate(VerilatedContext& context,
                                              const CoreSetup& setup) const {
  const auto model = models_.find(setup.replicas);
  if (model == models_.end()) {
    throw InputError(fmt::format("this program has no core for {} replicas", setup.replicas));
  }
  return model->second.instantiate(context, setup);
}

std::vector<Region> UbftDesign::regions(const CoreSetup& setup) const {
  std::vector<Region> regions;
  for (int sender = 0; sender < setup.replicas; ++sender) {
    if (sender == setup.replica) continue;
    regions.push_back({.base = kRegionsBase + static_cast<std::uint64_t>(sender) * kRegionBytes,
                       .size = kRegionBytes,
                       .writers = 1U << sender});
  }
  return regions;
}

std::string UbftDesign::rtl_hash() const {
  return models_.empty() ? "" : std::string(models_.begin()->second.rtl_hash);
}

std::string UbftDesign::describe_message(Bytes beat) const { return line::describe(beat); }

}  // namespace ubft
