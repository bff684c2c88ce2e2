#include "sim/kernel/core_state.hpp"

#include <verilated.h>
#include <verilated_syms.h>

#include <algorithm>

#include "models/base/error.hpp"

namespace ubft {
namespace {

Bytes storage_of(const StateLayout::Instance& instance, const StateLayout::Member& member) {
  return {static_cast<const std::uint8_t*>(instance.object) + member.offset, member.size};
}

/// Undoes Verilator's spelling of a hierarchical name.
std::string name_in_rtl(std::string name) {
  for (const auto& [code, letter] : {std::pair<std::string_view, std::string_view>{"__PVT__", ""},
                                     {"__DOT__", "."},
                                     {"__BRA__", "["},
                                     {"__KET__", "]"},
                                     {"__", "."}}) {
    for (std::size_t at = name.find(code); at != std::string::npos; at = name.find(code, at))
      name.replace(at, code.size(), letter);
  }
  return name.substr(std::string_view("TOP.").size());
}

Pin pin_of(const VerilatedScope* scope, const std::string& name) {
  const VerilatedVar* found = scope != nullptr ? scope->varFind(name.c_str()) : nullptr;
  if (found == nullptr) {
    throw InputError("Verilator hides the timer " + name +
                     "; use no __ or $ in its name or its module's");
  }
  if (found->entSize() > sizeof(std::uint64_t))
    throw InputError("the timer " + name + " has more than 64 bits");
  return {{static_cast<std::uint8_t*>(found->datap()), found->entSize()}, 64};
}

}  // namespace

CoreState::CoreState(StateLayout layout, VerilatedContext& context) : layout_(std::move(layout)) {
  find_timers(context);
  std::vector<Bytes> left_out;
  for (const Timer& timer : timers_) {
    for (const Pin& variable : timer.variables) left_out.emplace_back(variable.storage());
  }
  // Verilator writes these copies of a register before it reads them, so they are no state. A
  // timer's would never repeat.
  for (const StateLayout::Instance& instance : layout_.instances) {
    for (const StateLayout::Member& member : instance.members) {
      const std::string_view name = member.name;
      if (name.starts_with("__Vdly__") || name.starts_with("__Vsampled"))
        left_out.push_back(storage_of(instance, member));
    }
  }
  left_out.emplace_back(layout_.bytes.last(0));
  std::ranges::sort(left_out, {}, &Bytes::data);

  const std::uint8_t* next = layout_.bytes.data();
  for (const Bytes gap : left_out) {
    if (gap.data() > next) rest_.emplace_back(next, gap.data());
    next = gap.data() + gap.size();
  }
}

void CoreState::find_timers(VerilatedContext& context) {
  const auto is_ours = [&](const void* address) {
    return address >= layout_.bytes.data() && address < layout_.bytes.last(0).data();
  };
  for (const StateLayout::Timer& declared : layout_.timers) {
    for (const auto& [path, probe] : *context.scopeNameMap()) {
      const std::string_view name = path;
      const std::size_t dot = name.rfind('.');
      if (name.substr(dot + 1) != declared.probe || !is_ours(probe->symsp())) continue;
      const VerilatedScope* module = context.scopeFind(std::string(name.substr(0, dot)).c_str());
      Timer timer{.width = pin_of(probe, "width")};
      for (const char* variable : declared.variables)
        timer.variables.push_back(pin_of(module, variable));
      for (unsigned index = 0; index < declared.limits; ++index)
        timer.limits.push_back(pin_of(probe, "limit" + std::to_string(index)));
      timers_.push_back(timer);
    }
  }
}

bool CoreState::is_timer(const void* address) const {
  return std::ranges::any_of(timers_, [&](const Timer& timer) {
    return std::ranges::any_of(timer.variables,
                               [&](const Pin& it) { return it.storage().data() == address; });
  });
}

std::vector<CoreState::Variable> CoreState::variables() const {
  std::vector<Variable> named;
  for (const StateLayout::Instance& instance : layout_.instances) {
    for (const StateLayout::Member& member : instance.members) {
      const Bytes bytes = storage_of(instance, member);
      if (std::string_view(member.name).find("__V") != std::string_view::npos) continue;
      if (is_timer(bytes.data())) continue;
      named.push_back({name_in_rtl(std::string(instance.name) + "__DOT__" + member.name), bytes});
    }
  }
  return named;
}

}  // namespace ubft
