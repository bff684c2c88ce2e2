#include "sim/build/stand_ins.hpp"

#include "models/base/format.hpp"
#include "models/io/files.hpp"
#include "sim/build/strings.hpp"

namespace ubft {
namespace {

/// Every name that some instance connects. Those that go by position come first.
std::vector<std::string> names_used(const std::vector<Outline::Instance>& instances,
                                    std::vector<std::string> Outline::Instance::*connections,
                                    const std::string& unnamed) {
  std::vector<std::string> by_position;
  std::vector<std::string> by_name;
  for (const Outline::Instance& instance : instances) {
    std::size_t position = 0;
    for (const std::string& name : instance.*connections) {
      if (name.empty()) add_once(by_position, unnamed + std::to_string(position++));
      if (!name.empty()) add_once(by_name, name);
    }
  }
  by_position.insert(by_position.end(), by_name.begin(), by_name.end());
  return by_position;
}

/// Whether `pin` is an output of a VIO or an ILA. An instance does not show directions, so all
/// other pins are taken as inputs.
bool is_debug_output(std::string_view pin) {
  return pin.starts_with("probe_out") || pin == "trig_out" || pin == "trig_in_ack";
}

/// An instance does not show widths, so `waivers` gets a line for each pin.
std::string empty_module(const std::string& name, const std::vector<Outline::Instance>& instances,
                         std::string& waivers) {
  std::vector<std::string> pins;
  std::string body;
  for (const std::string& parameter :
       names_used(instances, &Outline::Instance::parameters, "parameter_")) {
    body += fmt::format("  parameter {} = 0;\n", parameter);
  }
  for (const std::string& pin : names_used(instances, &Outline::Instance::pins, "pin_")) {
    pins.push_back(fmt::format("{} wire {} ", is_debug_output(pin) ? "output" : "input", pin));
    if (is_debug_output(pin)) body += fmt::format("  assign {} = 1'b0;\n", pin);
    waivers += fmt::format(
        "lint_off -rule WIDTH -file \"*\" -match \"*port connection '{}' expects 1 bits*\"\n", pin);
  }
  return fmt::format("module {} ({});\n{}endmodule\n", name, joined(pins, ", "), body);
}

bool needs_glbl(const Rtl& rtl, const Outline& outline) {
  return rtl.top != "glbl" && outline.find("glbl") != nullptr &&
         outline.instances_of("glbl").empty() &&
         std::ranges::any_of(outline.units,
                             [](const auto& it) { return it.scopes.contains("glbl"); });
}

/// The IP that HLS exports includes a deadlock detector that only event-driven simulators can run.
/// The detector is not synthesised, so put an empty header ahead of it on the include path.
void hide_deadlock_detectors(Rtl& rtl, const Outline& outline,
                             const std::filesystem::path& folder) {
  for (const Outline::File& file : outline.files) {
    for (const std::filesystem::path& header : file.includes) {
      if (!holds(header.filename().string(), "_hls_deadlock_")) continue;
      write_file(folder / header.filename(), "");
      const std::string option = "-I" + folder.string();
      std::erase(rtl.options, option);
      rtl.options.insert(rtl.options.begin(), option);
    }
  }
}

}  // namespace

void add_stand_ins(Rtl& rtl, const Outline& outline, const std::filesystem::path& folder) {
  hide_deadlock_detectors(rtl, outline, folder);
  std::string text;
  std::string waivers = "`verilator_config\nlint_off -file \"*/stand_ins.sv\"\n";
  for (const std::string& name : std::set(rtl.empty_modules.begin(), rtl.empty_modules.end())) {
    const std::vector<Outline::Instance> instances = outline.instances_of(name);
    if (!instances.empty() && outline.find(name) == nullptr)
      text += empty_module(name, instances, waivers);
  }
  // A model has only one top, so bind glbl inside it. A name such as glbl.GSR still resolves,
  // because it is looked up in each enclosing scope.
  if (needs_glbl(rtl, outline)) text += fmt::format("bind {} glbl glbl ();\n", rtl.top);
  if (text.empty()) return;

  write_file(folder / "stand_ins.vlt", waivers);
  write_file(folder / "stand_ins.sv", text);
  rtl.files.insert(rtl.files.begin(), folder / "stand_ins.vlt");
  rtl.files.push_back(folder / "stand_ins.sv");
}

}  // namespace ubft
