#pragma once

#include "sim/kernel/description.hpp"
#include "sim/kernel/model.hpp"

namespace ubft {

/// Internal. Verilated models, and the TOML that says what their ports are for.
class DescribedDesign : public CoreDesign {
 public:
  /// Data files are found relative to the folder of `file`.
  DescribedDesign(std::string_view text, const std::filesystem::path& file,
                  std::vector<ModelMaker> makers, std::filesystem::path simulator = "ubft-sim",
                  const Timers* timers = nullptr);

  [[nodiscard]] const CoreTraits& traits() const override { return description_.traits; }
  [[nodiscard]] std::unique_ptr<Core> instantiate(VerilatedContext& context,
                                                  const CoreSetup& setup) const override;
  [[nodiscard]] std::vector<Region> regions(const CoreSetup& setup) const override;
  [[nodiscard]] std::string rtl_hash() const override;
  [[nodiscard]] std::string find_data_file(const std::string& name) const override;
  [[nodiscard]] std::unique_ptr<Diagnostician> diagnostician(const CoreSetup& setup) const override;
  [[nodiscard]] std::unique_ptr<Adversary> adversary(const CoreSetup& setup,
                                                     const Arsenal& arsenal) const override;
  [[nodiscard]] std::string simulator() const override;

 protected:
  void declare(std::vector<MessageKind> messages) {
    description_.traits.messages = std::move(messages);
  }
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  static std::filesystem::path this_program() {
    return std::filesystem::read_symlink("/proc/self/exe");
  }

 private:
  CoreDescription description_;
  std::filesystem::path folder_;
  std::vector<ModelMaker> makers_;
  std::filesystem::path simulator_;
};

}  // namespace ubft
