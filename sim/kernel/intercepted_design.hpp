#pragma once

#include <functional>

#include "sim/kernel/adversary.hpp"
#include "sim/kernel/core_pins.hpp"
#include "sim/kernel/design.hpp"
#include "sim/kernel/diagnostician.hpp"

namespace ubft {

/// Internal. Wraps another design and calls a function in place of each evaluation, to record pins
/// or to plant a fault on them. The function must call core.eval() itself.
class InterceptedDesign : public CoreDesign {
 public:
  using Interceptor = std::function<void(int replica, Core& core, CorePins& pins)>;

  InterceptedDesign(const CoreDesign& inner, Interceptor interceptor)
      : inner_(&inner), interceptor_(std::move(interceptor)) {}

  [[nodiscard]] const CoreTraits& traits() const override { return inner_->traits(); }
  [[nodiscard]] std::unique_ptr<Core> instantiate(VerilatedContext& context,
                                                  const CoreSetup& setup) const override {
    return std::make_unique<InterceptedCore>(inner_->instantiate(context, setup), setup.replica,
                                             interceptor_);
  }
  [[nodiscard]] std::vector<Region> regions(const CoreSetup& setup) const override {
    return inner_->regions(setup);
  }
  [[nodiscard]] std::string rtl_hash() const override { return inner_->rtl_hash(); }
  [[nodiscard]] std::string find_data_file(const std::string& name) const override {
    return inner_->find_data_file(name);
  }
  [[nodiscard]] std::unique_ptr<Diagnostician> diagnostician(
      const CoreSetup& setup) const override {
    return inner_->diagnostician(setup);
  }
  [[nodiscard]] std::unique_ptr<Adversary> adversary(const CoreSetup& setup,
                                                     const Arsenal& arsenal) const override {
    return inner_->adversary(setup, arsenal);
  }
  [[nodiscard]] std::string simulator() const override { return inner_->simulator(); }

 private:
  class InterceptedCore : public Core {
   public:
    InterceptedCore(std::unique_ptr<Core> inner, int replica, const Interceptor& interceptor)
        : inner_(std::move(inner)),
          pins_(inner_->pins()),
          replica_(replica),
          interceptor_(&interceptor) {}

    CorePins pins() override { return pins_; }
    void eval() override { (*interceptor_)(replica_, *inner_, pins_); }
    void trace(VerilatedFstC& tracer) override { inner_->trace(tracer); }

   private:
    std::unique_ptr<Core> inner_;
    CorePins pins_;
    int replica_;
    const Interceptor* interceptor_;
  };

  const CoreDesign* inner_;
  Interceptor interceptor_;
};

}  // namespace ubft
