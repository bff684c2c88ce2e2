#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "models/base/context.hpp"

class VerilatedContext;

namespace ubft {

/// What registers and RAM hold before reset.
enum class PowerUp { kZero, kOne, kRandom };

/// Internal.
inline constexpr std::array<std::string_view, 3> kPowerUpNames{"zero", "one", "random"};

/// A Verilator context that collects the RTL's failed assertions, where Verilator would abort.
class VerilatorSession {
 public:
  VerilatorSession(PowerUp power_up, std::uint64_t seed, bool traced = false);
  VerilatorSession(const VerilatorSession&) = delete;
  VerilatorSession& operator=(const VerilatorSession&) = delete;
  ~VerilatorSession();

  [[nodiscard]] VerilatedContext& context() { return *context_; }

  /// Verilator has one current context per thread. Call this before making, evaluating or
  /// destroying a model, if another session may have run since.
  void activate();

  /// Turns what the RTL has reported since the last call into `rtl.assertion` failures.
  void report_to(const Scope& scope) {
    if (!reports_.empty()) flush_reports(scope);
  }

  /// Maps the name in a `$readmemh` to a path.
  std::function<std::string(const std::string&)> find_data_file = std::identity();

  /// Internal. How often the RTL has printed, stopped or read the time.
  [[nodiscard]] std::uint64_t contacts() const { return contacts_; }

  /// Internal: Verilator's hooks call these on the active session.
  void on_contact() { ++contacts_; }
  void on_text(std::string_view text);
  void on_stop(std::string_view task, std::string_view file, int line);

 private:
  void flush_reports(const Scope& scope);

  std::unique_ptr<VerilatedContext> context_;
  std::string failed_assertion_;
  std::vector<std::string> reports_;
  std::uint64_t contacts_ = 0;
};

}  // namespace ubft
