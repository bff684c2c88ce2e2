#pragma once

#include <verilated.h>
#include <verilated_fst_c.h>

#include <algorithm>
#include <functional>
#include <systemc>

#include "models/base/bits.hpp"
#include "sim/kernel/model.hpp"
#include "sim/systemc/kernel.hpp"

namespace ubft {

/// Internal. A model from `verilator --sc`: an sc_module with a signal on each port. Transactors
/// see copies of the signals, which eval() exchanges with the kernel.
template <typename Top, typename Ports>
class SystemCModel final : public Model {
 public:
  SystemCModel(VerilatedContext& context, const std::string& name)
      : context_(&context), top_(systemc::module_name(name)) {
    Ports::visit(top_, [&](std::string_view port_name, auto& port) { connect(port_name, port); });
  }

  void eval() override {
    systemc::run_until(context_->time());
    for (const auto& write : writes_) write();
    systemc::settle();
    for (const auto& read : reads_) read();
  }

  void trace(VerilatedFstC& tracer) override {
    systemc::settle();  // Verilator needs elaboration to be over
    top_.trace(&tracer, kAllTraceLevels);
  }

  static std::unique_ptr<Model> make(VerilatedContext& context, const std::string& name) {
    return std::make_unique<SystemCModel>(context, name);
  }

 private:
  /// Zeroed storage that lives as long as the model.
  MutableBytes allocate(std::size_t bytes) {
    // Allocate 64-bit words, so that the storage is aligned for any integer.
    auto& words = copies_.emplace_back((bytes + 7) / 8);
    return {reinterpret_cast<std::uint8_t*>(words.data()), bytes};
  }

  static unsigned width_of(bool /*value*/) { return 1; }
  static unsigned width_of(const sc_dt::sc_bv_base& value) {
    return static_cast<unsigned>(value.length());
  }

  static void load(bool& value, Bytes copy) { value = copy[0] != 0; }
  static void load(sc_dt::sc_bv_base& value, Bytes copy) {
    for (int i = 0; i < value.size(); ++i) {
      std::uint32_t word = 0;
      std::memcpy(&word, &copy[4 * static_cast<std::size_t>(i)],
                  std::min(copy.size(), sizeof(word)));
      value.set_word(i, word);
    }
  }

  static void store(bool value, MutableBytes copy) { copy[0] = value ? 1 : 0; }
  static void store(const sc_dt::sc_bv_base& value, MutableBytes copy) {
    for (int i = 0; i < value.size(); ++i) {
      const std::uint32_t word = value.get_word(i);
      std::memcpy(&copy[4 * static_cast<std::size_t>(i)], &word,
                  std::min(copy.size(), sizeof(word)));
    }
  }

  template <template <typename> typename Port, typename Value>
  void connect(std::string_view name, Port<Value>& port) {
    constexpr bool kIsInput = std::is_same_v<Port<Value>, sc_core::sc_in<Value>>;
    const auto signal = std::make_shared<sc_core::sc_signal<Value>>();
    port.bind(*signal);
    if constexpr (std::is_same_v<Port<Value>, sc_core::sc_inout<Value>>) {
      idle_signals_.push_back(signal);
      return;
    }

    const unsigned width = width_of(Value());
    const MutableBytes copy = allocate(storage_bytes(width));
    ports_.push_back({name, kIsInput, width, copy});
    if constexpr (kIsInput) {
      writes_.emplace_back(
          [signal, copy, written = allocate(copy.size()), value = Value()]() mutable {
            if (std::ranges::equal(copy, written)) return;
            copy_bytes(written, copy.data());
            load(value, copy);
            signal->write(value);
          });
    } else {
      reads_.emplace_back([signal, copy] { store(signal->read(), copy); });
    }
  }

  VerilatedContext* context_;
  std::vector<std::vector<std::uint64_t>> copies_;
  std::vector<std::function<void()>> writes_;
  std::vector<std::function<void()>> reads_;
  std::vector<std::shared_ptr<sc_core::sc_object>> idle_signals_;  // SystemC wants inouts bound too
  Top top_;
};

}  // namespace ubft
