#include "sim/build/timers.hpp"

#include <optional>

#include "models/base/error.hpp"
#include "models/base/format.hpp"
#include "models/io/escape.hpp"
#include "models/io/files.hpp"
#include "sim/build/strings.hpp"
#include "sim/build/tokens.hpp"

namespace ubft {
namespace {

using Index = std::ptrdiff_t;

bool is_comparison(std::string_view token) {
  return is_one_of(token, {"==", "!=", "===", "!==", "<", "<=", ">", ">="});
}

bool joins(std::string_view left, std::string_view right) {
  if (left.end() != right.begin()) return false;
  if (left.ends_with('\'')) return is_word_letter(right[0]);
  if (right == "'") return is_word_letter(left.back());
  return is_one_of(
      {left.begin(), right.end()},
      {"==", "!=", "===", "!==", "<=", ">=", "&&", "||", "<<", ">>", "<<<", ">>>", "**",
       "++", "--", "+=",  "-=",  "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", "->"});
}

/// Tokens with whole operators and numbers, and without directives or delays.
std::vector<std::string_view> whole_tokens(std::string_view text) {
  std::vector<std::string_view> tokens;
  for (const std::string_view token : tokens_of(text)) {
    if (token.starts_with("`line ")) continue;
    if (!tokens.empty() && joins(tokens.back(), token)) {
      tokens.back() = {tokens.back().begin(), token.end()};
    } else if (!tokens.empty() && tokens.back() == "#" && token != "(") {
      tokens.pop_back();
    } else {
      tokens.push_back(token);
    }
  }
  return tokens;
}

class TimerProof {
 public:
  TimerProof(std::string_view name, std::string_view preprocessed)
      : name_(name), tokens_(whole_tokens(preprocessed)) {
    const std::size_t dot = name.find('.');
    if (dot == std::string_view::npos || name.rfind('.') != dot)
      throw InputError(fmt::format("a timer is written \"module.counter\", not {}", quote(name)));
    timer_ = {std::string(name.substr(0, dot)), {std::string(name.substr(dot + 1))}};
    std::tie(first_, end_) = find_module(timer_.module);
    if (first_ == end_) refuse(fmt::format("the RTL has no module {}", quote(timer_.module)));
  }

  ProvedTimer prove() && {
    // The list grows as the counter's value is found to flow on.
    for (std::size_t next = 0; next < timer_.variables.size();) follow(timer_.variables[next++]);
    for (const auto& [from, to] : limits_) {
      for (Index index = from; index < to; ++index) {
        if (is_variable(index)) refuse_use(index);
      }
      add_once(timer_.limits, text(from, to));
    }
    return timer_;
  }

 private:
  [[nodiscard]] std::string_view at(Index index) const {
    return index >= 0 && index < std::ssize(tokens_) ? tokens_[static_cast<std::size_t>(index)]
                                                     : ";";
  }
  [[nodiscard]] int nesting(Index index) const {
    return static_cast<int>(is_one_of(at(index), {"(", "[", "{"})) -
           static_cast<int>(is_one_of(at(index), {")", "]", "}"}));
  }
  /// The token after the one at `index`, going in `direction`, with a bracket taken as one token.
  [[nodiscard]] Index past(Index index, int direction) const {
    for (int depth = 0; index >= 0 && index < std::ssize(tokens_);) {
      depth += nesting(index) * direction;
      index += direction;
      if (depth <= 0) break;
    }
    return index;
  }
  [[nodiscard]] bool is_variable(Index index) const {
    return at(index - 1) != "." && std::ranges::count(timer_.variables, at(index)) > 0;
  }

  [[nodiscard]] std::string text(Index from, Index to) const {
    std::string words;
    for (Index index = from; index < to; ++index)
      words.append(index > from && !at(index - 1).ends_with('\'') ? " " : "").append(at(index));
    return words;
  }

  [[nodiscard]] std::pair<Index, Index> find_module(std::string_view module) const {
    Index first = 0;
    while (first < std::ssize(tokens_) && (at(first) != "module" || at(first + 1) != module))
      ++first;
    Index end = first;
    while (end < std::ssize(tokens_) && at(end) != "endmodule") ++end;
    return {first, end};
  }

  [[noreturn]] void refuse(std::string_view why) const {
    throw InputError(fmt::format("{} is not a timer: {}", quote(name_), why));
  }

  [[noreturn]] void refuse_use(Index use) const {
    constexpr Index kAround = 8;
    Index from = use;
    Index to = use;
    while (from > use - kAround && at(from - 1) != ";") --from;
    while (to < use + kAround && at(to) != ";") ++to;
    refuse(fmt::format(
        "`{}` is used in `{}`. A timer may only be loaded, stepped with <=, and compared",
        printable(at(use)), printable(text(from, to))));
  }

  void follow(std::string variable) {
    bool is_declared = false;
    for (Index use = first_ + 2; use < end_; ++use) {
      if (at(use) != variable) continue;
      if (at(use - 1) == "." && at(use + 1) == "(") continue;  // a port of another module
      if (!std::exchange(is_declared, true)) {
        require_no_port(use);
      } else if (!is_assigned(use) && !flows_on(use) && !is_compared(use)) {
        refuse_use(use);
      }
    }
    if (!is_declared) refuse(fmt::format("the module has no {}", quote(variable)));
    require_private(variable);
  }

  void require_no_port(Index declaration) const {
    for (Index index = declaration; at(index) != ";"; --index) {
      if (index == first_ || is_one_of(at(index), {"input", "output", "inout"}))
        refuse(fmt::format("its value leaves by the port `{}`", printable(at(declaration))));
    }
  }

  /// Other modules can reach a variable by `.*`, by a hierarchical name, or through `bind`.
  void require_private(std::string_view variable) const {
    std::vector<std::string_view> instances{timer_.module};
    for (Index index = 0; index < std::ssize(tokens_); ++index) {
      if (at(index) != timer_.module || index == first_ + 1) continue;
      const Index name = at(index + 1) == "#" ? past(index + 2, 1) : index + 1;
      if (is_name(at(name))) instances.push_back(at(name));
    }
    const auto is_instance = [&](Index index) {
      return std::ranges::count(instances, at(index)) > 0;
    };
    bool is_inside = false;  // a statement that connects to the module's variables
    for (Index index = 0; index < std::ssize(tokens_); ++index) {
      if (at(index) == "bind" || at(index - 1) == ";")
        is_inside = at(index) == "bind" || (index > first_ && index < end_);
      const bool is_outside = index < first_ || index > end_;
      if (is_inside && is_outside && at(index) == variable) refuse_use(index);
      if (at(index) != ".") continue;
      const Index owner = at(index - 1) == "]" ? past(index - 1, -1) : index - 1;
      if (at(index + 1) == variable && is_instance(owner)) refuse_use(index + 1);
      if (at(index + 1) == "*" && is_inside && has_port(connected_at(index), variable))
        refuse(fmt::format("`.*` gives `{}` to another module", printable(variable)));
    }
  }

  /// The module of the instance whose list of ports holds `index`.
  [[nodiscard]] std::string_view connected_at(Index index) const {
    while (index > 0 && at(index) != "(") index = past(index, -1);
    index = at(index - 1) == "]" ? past(index - 1, -1) - 1 : index - 2;
    return at(index) == ")" ? at(past(index, -1) - 1) : at(index);
  }

  /// Errs towards yes.
  [[nodiscard]] bool has_port(std::string_view module, std::string_view name) const {
    const auto [first, end] = find_module(module);
    return first == end || std::count(tokens_.begin() + first, tokens_.begin() + end, name) > 0;
  }

  /// The `=` or `<=` of the statement that holds `index`, if the statement assigns.
  [[nodiscard]] std::optional<Index> assignment_around(Index index) const {
    Index start = first_;
    for (Index next = first_; next <= index; next = past(next, 1)) {
      if (is_one_of(at(next), {";", ","})) start = next + 1;
    }
    for (; !is_one_of(at(start), {";", ","}); start = past(start, 1)) {
      if (is_one_of(at(start), {"return", "property", "sequence", "let"})) break;
      if (is_one_of(at(start), {"=", "<="})) return start;
    }
    return {};
  }

  [[nodiscard]] bool is_assigned(Index use) const {
    const std::optional<Index> sign = assignment_around(use);
    if (!sign || use > *sign) return false;
    if (at(*sign - 1) != "}") return use == *sign - 1;
    return use > past(*sign - 1, -1) && is_one_of(at(use - 1), {"{", ","}) &&
           is_one_of(at(use + 1), {"}", ","});
  }

  /// Whether the use is `target = use`, `target = use + step`, or a branch of `?:` like those.
  bool flows_on(Index use) {
    const std::optional<Index> sign = assignment_around(use);
    if (!sign || use < *sign || !is_name(at(*sign - 1)) || at(*sign - 2) == ".") return false;
    Index before = use - 1;
    Index after = use + 1;
    if (is_one_of(at(after), {"+", "-"})) {
      const Index step = after + 1;
      after = past(at(step).ends_with('\'') ? step + 1 : step, 1);
    }
    for (; at(before) == "(" && at(after) == ")"; --before) ++after;
    Index outermost = *sign;
    while (outermost < before) outermost = past(outermost, 1);
    if (outermost != before || !(before == *sign || is_one_of(at(before), {"?", ":"})) ||
        !is_one_of(at(after), {";", ",", ":"})) {
      return false;
    }
    // A blocking step could be compared, and undone, before the simulator sees it.
    if (at(*sign - 1) == timer_.variables.front() && at(*sign) == "=") return false;
    add_once(timer_.variables, std::string(at(*sign - 1)));
    return true;
  }

  /// Whether the token at `index` binds less tightly than a comparison.
  [[nodiscard]] bool ends_comparison(Index index) const {
    if (is_one_of(at(index), {"&", "|", "^"}))  // unless it is a reduction
      return nesting(index - 1) < 0 || is_word_letter(at(index - 1).back());
    return is_one_of(at(index), {"&&", "||", "?", ":", ",", ";", "="}) ||
           (at(index) == "<=" && assignment_around(index) == index);
  }

  bool is_compared(Index use) {
    if (at(use) != timer_.variables.front()) return false;
    const auto ends = [&](Index index, int direction) {
      return nesting(index) == -direction || ends_comparison(index);
    };
    const bool is_a_condition = at(use - 2) == "if" && at(use - 1) == "(" && at(use + 1) == ")";
    if (is_a_condition ||
        (ends(use + 1, 1) &&
         (at(use - 1) == "!" || (at(use - 1) == "|" && !ends_comparison(use - 1))))) {
      add_once(timer_.limits, std::string("0"));
      return true;
    }
    for (const int direction : {1, -1}) {
      if (!ends(use - direction, -direction) || !is_comparison(at(use + direction))) continue;
      const Index near = use + 2 * direction;
      Index far = near;
      for (; !ends(far, direction); far = past(far, direction)) {
        if (is_comparison(at(far))) return false;
      }
      limits_.push_back(direction > 0 ? std::pair(near, far) : std::pair(far + 1, near + 1));
      return far != near;
    }
    return false;
  }

  std::string_view name_;
  std::vector<std::string_view> tokens_;
  Index first_ = 0, end_ = 0;  // of the module
  ProvedTimer timer_;
  std::vector<std::pair<Index, Index>> limits_;
};

}  // namespace

ProvedTimer prove_timer(std::string_view name, std::string_view preprocessed) {
  return TimerProof(name, preprocessed).prove();
}

std::string probe_name(std::size_t timer) { return fmt::format("ubft_timer_probe{}", timer); }

void add_probes(const std::vector<ProvedTimer>& timers, Rtl& rtl,
                const std::filesystem::path& folder) {
  if (timers.empty()) return;
  std::string settings = "`verilator_config\nlint_off -file \"*timer_probes.sv\"\n";
  std::string probes = "/*verilator tracing_off*/\n/*verilator coverage_off*/\n";
  for (std::size_t index = 0; index < timers.size(); ++index) {
    const auto& [module, variables, limits] = timers[index];
    std::string width = "64";
    for (const std::string& variable : variables) {
      settings += fmt::format("public_flat_rd -module \"{}\" -var \"{}\"\n", module, variable);
      width = fmt::format("($bits({0}) < {1} ? $bits({0}) : {1})", variable, width);
    }
    const std::string port = "input logic [63:0] {} /*verilator public_flat_rd*/";
    std::string ports = fmt::format(fmt::runtime(port), "width");
    std::string values = width;
    for (std::size_t limit = 0; limit < limits.size(); ++limit) {
      ports += ", " + fmt::format(fmt::runtime(port), fmt::format("limit{}", limit));
      // The limit is worked out as wide as in the comparison, and then cut to the counter's width.
      values += fmt::format(", {{({0} ^ {0}) | ({1})}} & {{$bits({0}){{1'b1}}}}", variables[0],
                            limits[limit]);
    }
    probes += fmt::format("module {0} ({1});\nendmodule\nbind {2} {0} {0} ({3});\n",
                          probe_name(index), ports, module, values);
  }
  rtl.files.insert(rtl.files.begin(), folder / "timers.vlt");
  write_file(rtl.files.front(), settings);
  write_file(rtl.files.emplace_back(folder / "timer_probes.sv"), probes);
}

}  // namespace ubft
