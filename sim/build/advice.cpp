#include "sim/build/advice.hpp"

#include "models/base/format.hpp"
#include "models/base/text.hpp"
#include "sim/build/strings.hpp"

namespace ubft {
namespace {

/// Splits Verilator's output into errors. Each message begins with a line that starts with %.
std::vector<std::string> errors_in(std::string_view printed) {
  std::vector<std::string> errors;
  bool is_in_error = false;
  for (const std::string_view line : split_at('\n', printed)) {
    if (line.starts_with('%')) {
      is_in_error = line.starts_with("%Error") && !holds(line, "Exiting due to") &&
                    !holds(line, "This may be because there's no search path");
      if (is_in_error) errors.emplace_back(line);
    } else if (is_in_error) {
      errors.back().append("\n").append(line);
    }
  }
  return errors;
}

/// For "%Error: top.v:3:14: ...", returns "top.v:3".
std::string_view place_of(std::string_view error) {
  const std::string_view place = between(error, ": ", ": ");
  return place.substr(0, place.rfind(':'));
}

/// The name that follows `words`. Some versions of Verilator put the name in quotes.
std::string_view name_after(std::string_view error, std::string_view words) {
  const std::string_view name = between(error, words, "\n");
  return name.starts_with('\'') ? between(name, "'", "'") : name;
}

bool is_unisim(std::string_view module) {
  const std::initializer_list<std::string_view> families = {
      "BSCAN", "BUF",  "CARRY", "DNA_",  "DSP",  "FD",  "FIFO18", "FIFO36",  "GT",     "IBUF",
      "ICAP",  "IDDR", "IDEL",  "IOBUF", "ISER", "LD",  "LUT",    "MMCM",    "MUXF",   "OBUF",
      "ODDR",  "ODEL", "OSER",  "PLL",   "RAM",  "ROM", "SRL",    "STARTUP", "SYSMON", "URAM"};
  return is_in_capitals(module) &&
         std::ranges::any_of(families, [&](auto family) { return module.starts_with(family); });
}

std::string missing_module(std::string_view module) {
  const std::string as_empty = fmt::format(
      "name it as empty, with `empty_modules = [\"{0}\"]` in core.toml or `EMPTY_MODULES {0}` in "
      "CMakeLists.txt",
      module);
  if (module.starts_with("xpm_")) {
    return fmt::format(
        "{0} is one of Vivado's XPM macros, and its source is not listed.\n"
        "  Add data/ip/xpm/{1}/hdl/{1}.sv from Vivado's folder to the sources, or a model of your "
        "own.",
        module, "xpm_" + std::string(between(module, "_", "_")));
  }
  if (is_unisim(module)) {
    return fmt::format(
        "{0} is one of Vivado's Unisim primitives, and its source is not listed.\n"
        "  Add data/verilog/src/unisims/{0}.v and data/verilog/src/glbl.v from Vivado's folder to "
        "the sources, or a model of your own.",
        module);
  }
  if (is_debug_core(module))
    return fmt::format("the debug core {} has no source.\n  To do without it, {}.", module,
                       as_empty);
  return fmt::format(
      "no source declares the module {}.\n  Add its file to the sources. If the design works "
      "without it, {}.",
      module, as_empty);
}

/// Empty for an error that we do not know.
std::string advice_for(std::string_view error) {
  if (const auto module = name_after(error, "Cannot find file containing module: ");
      !module.empty())
    return missing_module(module);
  if (const auto file = name_after(error, "Cannot find include file: "); !file.empty()) {
    return fmt::format(
        "the included file {} is not beside this one, nor in an include folder.\n  Add it to the "
        "sources, or its folder to INCLUDE_DIRS in CMakeLists.txt.",
        file);
  }
  if (holds(error, "Can't find definition of") && holds(error, "'glbl'")) {
    return "this reads Vivado's module glbl, and its source is not listed.\n  Add "
           "data/verilog/src/glbl.v from Vivado's folder to the sources.";
  }
  if (holds(error, "Interfaced port on top level module")) {
    return "the top module has an interface as a port, which Verilator cannot drive.\n  Write a "
           "wrapper with a plain port for each signal of the interface, and make that the top.";
  }
  if (error.starts_with("%Error-NOTIMING")) {
    return "this waits for an event in the middle of a block, as a test bench does, and models are "
           "built without timing.\n  Leave it out, such as with `ifndef VERILATOR.";
  }
  if (needs_longer_loops(error)) {
    return fmt::format(
        "Verilator must unroll this loop, but it has more than {} turns, or no fixed number.\n  "
        "For a longer one, add `--unroll-count TURNS --unroll-stmts 100000000` to "
        "VERILATOR_OPTIONS in CMakeLists.txt.",
        kLongestLoop);
  }
  return {};
}

}  // namespace

std::string explain_errors(std::string_view printed) {
  std::vector<std::string> causes;
  std::vector<std::string> explained;
  for (const std::string& error : errors_in(printed)) {
    const std::string advice = advice_for(error);
    if (advice.empty()) {
      explained.push_back(error);
    } else if (std::ranges::count(causes, advice) == 0) {
      causes.push_back(advice);
      explained.push_back(fmt::format("{}: {}", place_of(error), advice));
    }
    // Later errors are only consequences of these two.
    if (holds(error, "Interfaced port") || holds(error, "Cannot find include file")) break;
  }
  return explained.empty() ? std::string(trimmed(printed)) : joined(explained, "\n");
}

bool is_debug_core(std::string_view module) {
  const std::string name = lower_case(module);
  return std::ranges::any_of(split_at('_', name), [](std::string_view part) {
    return is_one_of(part.substr(0, part.find_first_of("0123456789")),
                     {"ila", "vio", "icon", "chipscope", "signaltap"});
  });
}

bool needs_longer_loops(std::string_view printed) {
  return holds(printed, "Delayed assignment to array inside for loops") ||
         holds(printed, "Loop unrolling took too long");
}

}  // namespace ubft
