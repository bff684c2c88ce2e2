// The example in docs/checks.md, and a checker that judges at the end.
#include "sim/checkers/checker.hpp"

namespace {

const ubft::OwnCheck kSmallValues("own.small_values", "every decided value is under 1,000");

struct SmallValues : ubft::Checker {
  void on_transfer(const ubft::Transfer& transfer) override {
    if (transfer.port != ubft::Port::kOutput) return;
    const auto value = ubft::Decision::unpack(transfer.data).m;
    if (value >= 1000) at(transfer).fail(kSmallValues, "it decided {}", value);
  }
};
const ubft::AddChecker<SmallValues> kAddSmallValues;

const ubft::OwnCheck kNotSeven("own.not_seven", "a run does not have exactly seven proposals");

struct NotSeven : ubft::Checker {
  [[nodiscard]] bool watches(ubft::Port port) const override { return port == ubft::Port::kInput; }
  void on_transfer(const ubft::Transfer& /*transfer*/) override { ++proposals; }
  void at_end() override {
    if (proposals == 7) at().fail(kNotSeven, "there were seven");
  }

  int proposals = 0;
};
const ubft::AddChecker<NotSeven> kAddNotSeven;

}  // namespace
