#include "sim/build/timers.hpp"

#include <exception>
#include <map>
#include <utility>

#include "models/base/error.hpp"
#include "models/base/format.hpp"
#include "models/io/escape.hpp"
#include "sim/build/strings.hpp"
#include "sim/build/syntax.hpp"
#include "sim/build/tokens.hpp"

namespace ubft {
namespace {

/// Sorts every use of a counter into a load, a step or a comparison, and refuses any other.
class TimerProof {
 public:
  TimerProof(std::string_view name, const Syntax& rtl) : name_(name), rtl_(rtl) {
    const std::size_t dot = name.find('.');
    if (dot == std::string_view::npos || name.rfind('.') != dot)
      throw InputError(fmt::format("a timer is written \"module.counter\", not {}", quote(name)));
    timer_ = {std::string(name.substr(0, dot)), {std::string(name.substr(dot + 1))}};
    module_ = rtl.module(timer_.module);
    if (module_.first == module_.end)
      refuse(fmt::format("the RTL has no module {}", quote(timer_.module)));
  }

  ProvedTimer prove() && {
    // The list grows as the counter's value is found to flow on.
    std::size_t followed = 0;
    while (followed < timer_.variables.size()) follow(std::string(timer_.variables[followed++]));
    for (const Span limit : limits_) {
      for (Index index = limit.first; index < limit.end; ++index) {
        if (!is_name(at(index)) || rtl_.is(index - 1, {".", "::"})) continue;
        if (std::ranges::count(timer_.variables, at(index)) > 0) refuse_use(index);
        require_one_meaning(at(index));
      }
      add_once(timer_.limits, rtl_.text(limit));
    }
    return timer_;
  }

 private:
  using Index = Syntax::Index;
  using Span = Syntax::Span;

  [[nodiscard]] std::string_view at(Index index) const { return rtl_.at(index); }
  [[nodiscard]] const std::string& counter() const { return timer_.variables.front(); }
  [[nodiscard]] std::optional<Index> assignment_around(Index index) const {
    return rtl_.assignment_around(index, module_.first);
  }

  [[noreturn]] void refuse(std::string_view why) const {
    throw InputError(fmt::format("{} is not a timer: {}", quote(name_), why));
  }

  [[noreturn]] void refuse_use(Index use) const {
    constexpr Index kAround = 8;
    Span shown{use, use};
    while (shown.first > use - kAround && at(shown.first - 1) != ";") --shown.first;
    while (shown.end < use + kAround && at(shown.end) != ";") ++shown.end;
    refuse(fmt::format(
        "`{}` is used in `{}`. A timer may only be loaded, stepped with <=, and compared",
        printable(at(use)), printable(rtl_.text(shown))));
  }

  void follow(std::string_view variable) {
    bool is_declared = false;
    for (Index use = module_.first + 2; use < module_.end; ++use) {
      if (at(use) != variable) continue;
      if (at(use - 1) == "." && at(use + 1) == "(") continue;  // a port of another module
      if (!std::exchange(is_declared, true)) {
        require_no_port(use);
      } else if (!is_assigned(use) && !is_awaited(use) && !flows_on(use) && !is_compared(use)) {
        refuse_use(use);
      }
    }
    if (!is_declared) refuse(fmt::format("the module has no {}", quote(variable)));
    require_private(variable);
  }

  void require_no_port(Index declaration) const {
    for (Index index = declaration; at(index) != ";"; --index) {
      if (index == module_.first || rtl_.is(index, {"input", "output", "inout"}))
        refuse(fmt::format("its value leaves by the port `{}`", printable(at(declaration))));
    }
  }

  /// Other modules can reach a variable by `.*`, by a hierarchical name, or through `bind`.
  void require_private(std::string_view variable) const {
    std::vector<std::string_view> owners{timer_.module};
    for (Index index = 0; index < rtl_.size(); ++index) {
      if (at(index) != timer_.module || index == module_.first + 1) continue;
      owners.push_back(at(at(index + 1) == "#" ? rtl_.past(index + 2, 1) : index + 1));
    }
    bool is_bind = false;
    for (Index index = 0; index < rtl_.size(); ++index) {
      is_bind = at(index) == "bind" || (is_bind && at(index) != ";");
      if (is_bind && at(index) == variable) refuse_use(index);
      if (at(index) != ".") continue;
      const Index owner = at(index - 1) == "]" ? rtl_.past(index - 1, -1) : index - 1;
      if (at(index + 1) == variable && is_name(at(owner)) &&
          std::ranges::count(owners, at(owner)) > 0) {
        refuse_use(index + 1);
      }
      const bool is_ours = is_bind || (index > module_.first && index < module_.end);
      if (at(index + 1) == "*" && is_ours && may_have_port(index, variable))
        refuse(fmt::format("`.*` gives `{}` to another module", printable(variable)));
    }
  }

  /// Of the instance whose list of ports holds `connection`.
  [[nodiscard]] bool may_have_port(Index connection, std::string_view port) const {
    Index name = rtl_.bracket_around(connection, 0).value_or(0) - 1;
    if (at(name) == "]") name = rtl_.past(name, -1);
    const Span other =
        rtl_.module(at(at(name - 1) == ")" ? rtl_.past(name - 1, -1) - 1 : name - 1));
    for (Index index = other.first; index < other.end; ++index) {
      if (at(index) == port) return true;
    }
    return other.first == other.end;
  }

  /// The simulator reads a limit once, at the top level of the module. So no block may declare the
  /// name again, or give it one value after another.
  void require_one_meaning(std::string_view name) const {
    int blocks = 0;
    Index loop_header_end = 0;
    bool is_foreach = false;
    for (Index index = module_.first; index < module_.end; ++index) {
      blocks += static_cast<int>(rtl_.is(index, {"begin", "function", "task"})) -
                static_cast<int>(rtl_.is(index, {"end", "endfunction", "endtask"}));
      if (rtl_.is(index, {"for", "foreach"})) {
        loop_header_end = rtl_.past(index + 1, 1);
        is_foreach = at(index) == "foreach";
      }
      const bool is_in_header = index < loop_header_end;
      if (at(index) != name || at(index - 1) == "." || (blocks == 0 && !is_in_header)) continue;
      if ((is_in_header && is_foreach) || is_declared(index) || changes_at_once(index)) {
        refuse(fmt::format(
            "a limit uses `{}`, which must be declared at the top level of the module, and set "
            "only by <= or `assign` there",
            printable(name)));
      }
    }
  }

  [[nodiscard]] bool is_declared(Index use) const {
    while (at(use - 1) == "," && is_name(at(use - 2))) use -= 2;
    return at(use - 1) == "]" || (is_name(at(use - 1)) && at(use - 2) != ":" &&
                                  !rtl_.is(use - 1, {"begin", "end", "else", "endcase", "or"}));
  }

  [[nodiscard]] bool changes_at_once(Index use) const {
    Index next = use + 1;
    while (rtl_.is(next, {"[", "."})) next = at(next) == "." ? next + 2 : rtl_.past(next, 1);
    if (is_assigned(use)) next = *assignment_around(use);
    return rtl_.is(use - 1, {"++", "--"}) || rtl_.is(next, {"++", "--"}) ||
           (at(next).ends_with('=') && !is_comparison(next));
  }

  [[nodiscard]] bool is_comparison(Index index) const {
    return rtl_.is(index, {"==", "!=", "===", "!==", "<", "<=", ">", ">="});
  }

  [[nodiscard]] bool is_assigned(Index use) const {
    const std::optional<Index> sign = assignment_around(use);
    if (!sign || use > *sign) return false;
    if (at(*sign - 1) != "}") return use == *sign - 1;
    return use > rtl_.past(*sign - 1, -1) && rtl_.is(use - 1, {"{", ","}) &&
           rtl_.is(use + 1, {"}", ","});
  }

  /// As in `always @(a or use)`.
  [[nodiscard]] bool is_awaited(Index use) const {
    return rtl_.is(use - 1, {"(", ",", "or"}) && rtl_.is(use + 1, {")", ",", "or"}) &&
           at(rtl_.bracket_around(use, module_.first).value_or(0) - 1) == "@";
  }

  /// The bracket that opens at `open`, with the cast in front of it if there is one.
  Span with_cast(Index open) {
    const bool has_cast = at(open - 1).ends_with('\'');
    if (has_cast) add_once(timer_.casts, std::string(at(open - 1)));
    return {has_cast ? open - 1 : open, rtl_.past(open, 1)};
  }

  /// Whether the use is `target = use`, `target = use + step`, or a branch of `?:` like those.
  bool flows_on(Index use) {
    const std::optional<Index> sign = assignment_around(use);
    if (!sign || use < *sign || !is_name(at(*sign - 1)) || at(*sign - 2) == ".") return false;
    // A blocking step could be compared, and undone, before the simulator sees it.
    if (at(*sign - 1) == counter() && at(*sign) == "=") return false;

    Span value{use, use + 1};
    if (rtl_.is(value.end, {"+", "-"})) {
      Index step = value.end + 1;
      if (at(step + 1) == "::") step += 2;
      value.end = rtl_.past(at(step).ends_with('\'') ? step + 1 : step, 1);
    }
    while ((value.first - 1 == *sign || rtl_.is(value.first - 1, {"(", "?", ":"})) &&
           rtl_.is(value.end, {";", ",", ":", ")"})) {
      const std::optional<Index> open = rtl_.bracket_around(value.first, *sign);
      if (!open) {
        add_once(timer_.variables, std::string(at(*sign - 1)));
        return true;
      }
      if (at(*open) != "(") break;
      value = with_cast(*open);
    }
    return false;
  }

  [[nodiscard]] bool is_reduction(Index index) const {
    return rtl_.nesting(index - 1) >= 0 && !is_word_letter(at(index - 1).back());
  }

  /// Whether an operand of `&&` would end at this token, coming from `direction`.
  [[nodiscard]] bool ends_condition(Index index, int direction) const {
    return rtl_.nesting(index) == -direction ||
           rtl_.is(index, {"&&", "||", "?", ":", ",", ";", "="}) ||
           (at(index) == "<=" && assignment_around(index) == index);
  }

  [[nodiscard]] bool ends_comparison(Index index, int direction) const {
    return rtl_.is(index, {"&", "|", "^"}) ? !is_reduction(index)
                                           : ends_condition(index, direction);
  }

  /// The limit that a test of the counter as a whole amounts to, or else nothing.
  [[nodiscard]] std::string_view limit_of_test(Index before, Index after) const {
    if (rtl_.is(before, {"!", "|", "&"}) && (at(before) == "!" || is_reduction(before)) &&
        ends_comparison(after, 1)) {
      return at(before) == "&" ? "'1" : "0";
    }
    const bool is_condition = rtl_.is(before, {"&&", "||"}) || rtl_.is(after, {"&&", "||", "?"}) ||
                              at(before - 1) == "if";
    return is_condition && ends_condition(before, -1) && ends_condition(after, 1) ? "0" : "";
  }

  bool is_compared(Index use) {
    if (at(use) != counter()) return false;
    const bool is_cast = at(use - 2).ends_with('\'') && at(use - 1) == "(" && at(use + 1) == ")";
    const Span operand = is_cast ? with_cast(use - 1) : Span{use, use + 1};
    if (const std::string_view limit = limit_of_test(operand.first - 1, operand.end);
        !limit.empty()) {
      add_once(timer_.limits, std::string(limit));
      return true;
    }
    for (const int direction : {1, -1}) {
      const Index sign = direction > 0 ? operand.end : operand.first - 1;
      const Index behind = direction > 0 ? operand.first - 1 : operand.end;
      if (!is_comparison(sign) || ends_comparison(sign, direction) ||
          !ends_comparison(behind, -direction)) {
        continue;
      }
      Index far = sign + direction;
      for (; !ends_comparison(far, direction); far = rtl_.past(far, direction)) {
        if (is_comparison(far)) return false;
      }
      limits_.push_back({std::min(sign, far) + 1, std::max(sign, far)});
      return far != sign + direction;
    }
    return false;
  }

  std::string_view name_;
  const Syntax& rtl_;
  Span module_;
  ProvedTimer timer_;
  std::vector<Span> limits_;
};

}  // namespace

std::vector<ProvedTimer> prove_timers(const std::vector<std::string>& names,
                                      std::string_view preprocessed) {
  const Syntax rtl(preprocessed);
  std::vector<ProvedTimer> timers;
  std::map<std::string, std::string> owners;  // of each variable
  std::map<std::string, std::exception_ptr> refusals;
  for (const std::string& name : names) {
    if (owners.contains(name)) continue;
    try {
      timers.push_back(TimerProof(name, rtl).prove());
    } catch (const InputError&) {
      refusals[name] = std::current_exception();
      continue;
    }
    for (const std::string& variable : timers.back().variables) {
      const auto [known, is_new] = owners.emplace(timers.back().module + '.' + variable, name);
      if (is_new) continue;
      throw InputError(fmt::format("the timers {} and {} both flow into `{}`", quote(known->second),
                                   quote(name), printable(variable)));
    }
  }
  // A variable that carries a timer's next value is no timer itself, but naming it does no harm.
  for (const auto& [name, refusal] : refusals) {
    if (!owners.contains(name)) std::rethrow_exception(refusal);
  }
  return timers;
}

}  // namespace ubft
