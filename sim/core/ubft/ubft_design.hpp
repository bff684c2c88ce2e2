#pragma once

#include <map>

#include "sim/core/design.hpp"

namespace ubft {

/// Internal. ubft_core, verilated for one cluster size.
struct UbftModel {
  std::unique_ptr<Core> (*instantiate)(VerilatedContext&, const CoreSetup&);
  std::string_view rtl_hash;
};

/// Each size is defined in a library of its own, so that a run builds only the one it needs.
template <int Replicas>
UbftModel ubft_model();

/// Internal. Our own core.
class UbftDesign : public CoreDesign {
 public:
  static constexpr std::uint64_t kRegionsBase = 0x1000'0000;
  static constexpr std::uint64_t kRegionBytes = 0x20'0000;

  template <int... Sizes>
  static UbftDesign with_sizes() {
    return UbftDesign({{Sizes, ubft_model<Sizes>()}...});
  }

  [[nodiscard]] std::unique_ptr<Core> instantiate(VerilatedContext& context,
                                                  const CoreSetup& setup) const override;
  [[nodiscard]] std::vector<Region> regions(const CoreSetup& setup) const override;
  [[nodiscard]] std::string rtl_hash() const override;
  [[nodiscard]] std::string describe_message(Bytes beat) const override;

 private:
  UbftDesign(std::initializer_list<std::pair<const int, UbftModel>> models) : models_(models) {}

  std::map<int, UbftModel> models_;
};

}  // namespace ubft
