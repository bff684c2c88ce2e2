#include "sim/build/layout_code.hpp"

#include <map>

#include "models/base/format.hpp"
#include "models/io/files.hpp"
#include "sim/build/strings.hpp"

namespace ubft {
namespace {

constexpr std::size_t kLargestCode = 1 << 30;

struct Obstacle {
  std::string_view reason;
  std::vector<std::string_view> signs;
};

/// State that lives on the heap, by the types in a class.
const Obstacle kHeapState{
    "has a string, a queue, an associative array or a class",
    {"std::string ", "<std::string", "VlQueue<", "VlAssocArray<", "VlClassRef<"}};

/// Calls whose result or effect is outside the model. Prints and `$time` are counted as they
/// happen.
const std::vector<Obstacle> kOutsideCalls{
    {"draws random numbers", {"VL_RANDOM", "VL_URANDOM", "VL_DIST_", "VL_RAND_RESET"}},
    {"uses files",
     {"VL_FOPEN", "VL_FWRITEF", "VL_FGETS", "VL_FSCANF", "VL_FREAD", "VL_FSEEK", "VL_FTELL",
      "VL_CVT_I_FP", "VL_READMEM", "VL_WRITEMEM", "VL_SYSTEM"}},
    {"calls C++", {"__Vdpiimwrap"}}};

bool shows(const Obstacle& obstacle, std::string_view code) {
  return std::ranges::any_of(obstacle.signs, [&](std::string_view it) { return holds(code, it); });
}

/// Where `name` stands as a whole word.
std::vector<std::size_t> uses_of(std::string_view name, std::string_view code) {
  std::vector<std::size_t> uses;
  for (auto at = code.find(name); at != std::string_view::npos; at = code.find(name, at + 1)) {
    const std::size_t end = at + name.size();
    if (at > 0 && !is_word_letter(code[at - 1]) && end < code.size() && !is_word_letter(code[end]))
      uses.push_back(at);
  }
  return uses;
}

/// Verilator's `$c("...")` leaves no trace in the C++. A generated mutant's switch does not count,
/// since its answer never changes in a run.
bool embeds_cpp(const std::filesystem::path& source) {
  const std::string text = read_file(source, kLargestCode);
  for (auto at = text.find("$c"); at != std::string::npos; at = text.find("$c", at + 1)) {
    const std::size_t next = text.find_first_not_of("0123456789 ", at + 2);
    if (next == std::string::npos || text[next] != '(') continue;
    if (!std::string_view(text).substr(next).starts_with("(\"UBFT_MUTANT(")) return true;
  }
  return false;
}

/// The variables that a class's header declares, except arrays of ports.
std::vector<std::string> members_in(std::string_view header) {
  std::vector<std::string> members;
  header = header.substr(0, header.find("// INTERNAL VAR"));  // a second class may follow
  for (std::string_view line : split_at('\n', between(header, "// DESIGN", "// CONSTRUCTORS"))) {
    line = trimmed(line);
    if (line.starts_with("VL_IN") || line.starts_with("VL_OUT")) {
      if (!holds(line, "((")) members.emplace_back(between(line, "(", ","));
    } else if (line.ends_with(';') && holds(line, " ") && !holds(line, "(") && !holds(line, "=")) {
      members.emplace_back(between(line.substr(line.rfind(' ')), " ", ";"));
    }
  }
  return members;
}

/// The functions that run in each cycle, by name.
using Functions = std::map<std::string_view, std::string_view>;

Functions functions_in(std::string_view code) {
  Functions functions;
  for (const std::string_view line : split_at('\n', code)) {
    if (!line.ends_with(" {") || !is_word_letter(line[0]) || !holds(line, "(")) continue;
    const std::string_view head = line.substr(0, line.find('('));
    const std::string_view rest = code.substr(static_cast<std::size_t>(line.end() - code.begin()));
    functions[head.substr(head.rfind(' ') + 1)] = rest.substr(0, rest.find("\n}"));
  }
  return functions;
}

/// Verilator calls the logic that follows inputs `ico`.
std::string logic_of_inputs(Functions functions) {
  std::string code;
  for (bool grew = true; grew;) {
    grew = std::erase_if(functions, [&](const auto& function) {
             const auto& [name, body] = function;
             const bool runs = holds(name, "___ico_") || name.ends_with("___eval_ico") ||
                               !uses_of(name, code).empty();
             if (runs) code.append(body).append("\n");
             return runs;
           }) > 0;
  }
  return code;
}

/// Whether the logic may change a variable. Only a value in a cast is surely just read.
bool may_write(std::string_view logic, std::string_view variable) {
  return std::ranges::any_of(uses_of(variable, logic), [&](std::size_t at) {
    const std::string_view before = logic.substr(0, at);
    return !before.ends_with("Data)(vlSelf->") && !before.ends_with("Data)(vlSelfRef.");
  });
}

/// The code from `at` to the end of its statement, with only names and operators left.
std::string bare_statement(std::string_view code, std::size_t at) {
  std::string text(code.substr(at, code.find(';', at) - at));
  for (const char* noise : {" ", "\n", "(IData)", "vlSelf->", "vlSelfRef.", "(", ")"})
    text = without(noise, text);
  return text;
}

/// Verilator finds a signal's edges by keeping its history. Returns each history's signal, which is
/// empty unless it is a single variable.
std::map<std::string, std::string> edge_signals(const std::vector<std::string>& root,
                                                std::string_view code) {
  std::map<std::string, std::string> signals;
  for (const std::string& history : root) {
    if (!history.starts_with("__Vtrig")) continue;
    std::string& signal = signals[history];
    for (const std::size_t at : uses_of(history, code)) {
      const std::string statement = bare_statement(code, at);
      if (statement.starts_with(history + '=')) signal = statement.substr(history.size() + 1);
    }
    if (!std::ranges::all_of(signal, is_word_letter)) signal.clear();
  }
  return signals;
}

/// The values of StateLayout's `clock` and `clock_history`, if the model has them.
std::string clock_members(const VerilatedClass& model, const std::vector<std::string>& root,
                          std::string_view all_code) {
  Functions functions = functions_in(all_code);
  std::erase_if(functions, [](const auto& it) { return it.first.ends_with("_debug_assertions"); });
  std::string code;
  for (const auto& [name, body] : functions) code += body;
  const std::string logic = logic_of_inputs(functions);
  // Verilator samples for `$past` and `assert property` before it follows the new inputs.
  if (holds(code, "__Vsampled") || holds(logic, "VL_WRITEF") || holds(logic, "VL_STOP")) return "";
  for (const HeaderPort& port : model.ports) {
    if (may_write(logic, port.member.substr(0, port.member.find('['))) &&
        port.direction != HeaderPort::Direction::kIn) {
      return "";
    }
  }

  std::string members;
  for (const auto& [history, signal] : edge_signals(root, code)) {
    if (signal.empty()) return "";
    // A clock that the design makes for itself must not follow an input.
    if (std::ranges::count(model.ports, signal, &HeaderPort::member) == 0) {
      if (may_write(logic, signal)) return "";
      continue;
    }
    // The one clock's only uses must be to find its rising edge, and to note its level.
    const std::vector<std::size_t> uses = uses_of(signal, code);
    if (!members.empty() || uses.size() != 2 ||
        bare_statement(code, uses[0]) != fmt::format("{}&~{}", signal, history)) {
      return "";
    }
    members = fmt::format("&syms.TOP.{}, &syms.TOP.{}", signal, history);
  }
  return members;
}

std::string timer_rows(const std::vector<ProvedTimer>& timers) {
  std::string rows;
  for (std::size_t index = 0; index < timers.size(); ++index) {
    rows += fmt::format("{{{{\"{}\"}}, \"{}\", {}}},", joined(timers[index].variables, "\", \""),
                        probe_name(index), timers[index].limits.size());
  }
  return rows;
}

}  // namespace

std::string layout_function(const VerilatedClass& model, const std::vector<ProvedTimer>& timers,
                            const std::filesystem::path& folder) {
  const std::string prefix = 'V' + model.name;
  std::string code;
  for (const std::string& file : model.code) {
    const std::string_view part = std::string_view(file).substr(prefix.size());
    if (part != ".cpp" && !holds(part, "__Slow") && !holds(part, "__Syms") &&
        !holds(part, "__Trace")) {
      code += read_file(folder / file, kLargestCode);
    }
  }
  std::string_view obstacle;
  for (const Obstacle& call : kOutsideCalls) obstacle = shows(call, code) ? call.reason : obstacle;
  if (std::ranges::any_of(model.files_read, embeds_cpp)) obstacle = kOutsideCalls.back().reason;

  std::map<std::string_view, std::vector<std::string>> members;  // by class
  std::string tables;
  std::string instances;
  const std::string syms = read_file(folder / (prefix + "__Syms.h"), kLargestCode);
  for (std::string_view line : split_at('\n', between(syms, "// MODULE INSTANCE STATE", "//"))) {
    line = trimmed(line);
    if (line.empty()) continue;
    const std::string_view type = line.substr(0, line.find(' '));
    instances += fmt::format("{{\"{0}\", &syms.{0}, k{1}}},\n",
                             between(line.substr(line.rfind(' ')), " ", ";"), type);
    if (members.contains(type)) continue;
    const std::string header = read_file(folder / fmt::format("{}.h", type), kLargestCode);
    // An unpacked struct is declared ahead of its class, and the functions come after the state.
    if (shows(kHeapState, between(header, "#include", "// CONSTRUCTORS")))
      obstacle = kHeapState.reason;
    std::string rows;
    for (const std::string& member : members[type] = members_in(header))
      rows += fmt::format("{{\"{0}\", offsetof({1}, {0}), sizeof({1}::{0})}},\n", member, type);
    tables += fmt::format(
        "static const std::initializer_list<ubft::StateLayout::Member> k{}{{\n{}}};\n", type, rows);
  }

  const std::vector<std::string>& root = members.at(prefix + "___024root");
  return fmt::format(
      "#include \"sim/kernel/state_layout.hpp\"\n#include \"{0}__Syms.h\"\n"
      "ubft::StateLayout ubft_layout_of({0}& model) {{\n{1}auto& syms = *model.rootp->vlSymsp;\n"
      "return {{ubft::bytes_of(syms), {{{2}}}, {{{3}}}, \"{4}\", {5}}};\n}}\n",
      prefix, tables, instances, timer_rows(timers), obstacle,
      obstacle.empty() ? clock_members(model, root, code) : "");
}

}  // namespace ubft
