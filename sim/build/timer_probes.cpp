#include "models/base/format.hpp"
#include "models/io/files.hpp"
#include "sim/build/timers.hpp"

namespace ubft {

std::string probe_name(std::size_t timer) { return fmt::format("ubft_timer_probe{}", timer); }

void add_probes(const std::vector<ProvedTimer>& timers, Rtl& rtl,
                const std::filesystem::path& folder) {
  if (timers.empty()) return;
  std::string settings = "`verilator_config\nlint_off -file \"*timer_probes.sv\"\n";
  std::string probes = "/*verilator tracing_off*/\n/*verilator coverage_off*/\n";
  for (std::size_t index = 0; index < timers.size(); ++index) {
    const auto& [module, variables, limits, casts] = timers[index];
    for (const std::string& variable : variables)
      settings += fmt::format("public_flat_rd -module \"{}\" -var \"{}\"\n", module, variable);
    std::vector<std::string> carriers = variables;
    for (const std::string& cast : casts) carriers.push_back(cast + '(' + variables[0] + ')');
    std::string width = "64";
    for (const std::string& carrier : carriers)
      width = fmt::format("($bits({0}) < {1} ? $bits({0}) : {1})", carrier, width);
    const std::string port = "input logic [63:0] {} /*verilator public_flat_rd*/";
    std::string ports = fmt::format(fmt::runtime(port), "width");
    std::string values = width;
    for (std::size_t limit = 0; limit < limits.size(); ++limit) {
      ports += ", " + fmt::format(fmt::runtime(port), fmt::format("limit{}", limit));
      // The limit is worked out as wide as in the comparison, and then cut to the counter's width.
      values += fmt::format(", $unsigned(({0} ^ {0}) | ({1})) & {{$bits({0}){{1'b1}}}}",
                            variables[0], limits[limit]);
    }
    probes += fmt::format("module {0} ({1});\nendmodule\nbind {2} {0} {0} ({3});\n",
                          probe_name(index), ports, module, values);
  }
  rtl.files.insert(rtl.files.begin(), folder / "timers.vlt");
  write_file(rtl.files.front(), settings);
  write_file(rtl.files.emplace_back(folder / "timer_probes.sv"), probes);
}

}  // namespace ubft
