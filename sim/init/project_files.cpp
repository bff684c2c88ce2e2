#include "sim/init/project_files.hpp"

#include <functional>

#include "models/base/format.hpp"
#include "models/io/escape.hpp"
#include "sim/build/strings.hpp"

namespace ubft {
namespace {

namespace fs = std::filesystem;

/// Quotes any text as one CMake argument.
std::string cmake_word(std::string_view text) {
  if (std::ranges::count(text, '[') != std::ranges::count(text, ']'))
    throw InputError(printable(text) +
                     ": CMake cannot list a path with an unpaired bracket; rename it");
  const auto is_plain = [](char it) { return is_word_letter(it) || holds("./+-", {&it, 1}); };
  if (std::ranges::all_of(text, is_plain)) return std::string(text);
  std::string word = "\"";
  for (const char letter : text) {
    // Even in quotes, $< starts a generator expression. Write the $ as $<1:$>, which gives a plain
    // $.
    if (letter == '<' && word.ends_with('$')) word += "<1:\\$>";
    if (holds("\\\"$", {&letter, 1})) word += '\\';
    word += letter;
  }
  return word + '"';
}

void add_paths(Draft& file, const std::string& keyword, const std::vector<fs::path>& paths,
               const fs::path& folder) {
  if (!paths.empty()) file.add("  " + keyword);
  for (const fs::path& path : paths) {
    const std::string name = path_from(folder, path);
    // A folder in capitals could be taken for a keyword.
    file.add("    " + cmake_word(is_in_capitals(name) ? "./" + name : name));
  }
}

}  // namespace

std::string simulator_name(const Kernel& kernel) {
  std::string name = kernel.sources.top;
  std::ranges::replace_if(name, std::not_fn(is_word_letter), '_');
  return name + "-sim";
}

Draft cmake_file(const Kernel& kernel, const fs::path& folder, const fs::path& package) {
  const std::string name = simulator_name(kernel);
  Draft file("CMakeLists.txt");
  file.add(fmt::format("cmake_minimum_required(VERSION 3.22)\nproject({} LANGUAGES CXX)\n", name));
  if (package.empty())
    file.left(
        "If CMake cannot find ubft-sim, give it the installation with -DCMAKE_PREFIX_PATH=DIR.");
  file.add(fmt::format("find_package(ubft-sim REQUIRED{})\n",
                       package.empty() ? "" : " HINTS " + cmake_word(package.string())));
  if (const std::size_t unused = kernel.sources.unused; unused > 0) {
    file.left(fmt::format("{} does not use {} of the files that were given, so {} not listed.",
                          kernel.sources.top, unused, unused == 1 ? "that is" : "those are"));
  }
  file.add(
      fmt::format("ubft_add_simulator({}\n  CORE core.toml\n"
                  "  NO_SYSTEMC  # that engine takes longer to build than all the rest",
                  name));
  add_paths(file, "SOURCES", kernel.sources.listed, folder);
  add_paths(file, "INCLUDE_DIRS", kernel.sources.include_folders, folder);
  file.add(")");
  return file;
}

Draft gate_file(const Kernel& kernel) {
  Draft file("gate.toml");
  file.add(fmt::format(R"(# What `cmake --build build --target {}-gate` holds the kernel to.

[lint]
options = []  # for Verilator; generated RTL often needs ["-Wno-fatal"]

[regress]
scenarios = ["scenarios"]
seeds = 4
)",
                       simulator_name(kernel)));
  if (kernel.takes_proposals())
    file.add(
        "# The first run of the gate prints the command that makes this baseline.\n"
        "[curves]\nbaseline = \"curves.csv\"\nmax_in_flight = 64\n");
  file.add("# The first run of the gate suggests a budget, to paste here as [synth].");
  return file;
}

Draft scenario_file(const Kernel& kernel) {
  Draft file(kFirstScenario);
  file.add(fmt::format("replicas = {}", kernel.replicas()));
  if (kernel.is_from_vitis()) {
    file.add(
        "\n# A Vitis kernel registers its reset, and counts on the FPGA to power up with zeros.\n"
        "power_up = \"zero\"");
  }
  if (kernel.takes_proposals()) {
    file.add(
        "\n# Only replica 0 proposes, since some kernels take proposals only at their leader.\n"
        "[[load]]\nreplica = 0\nvalues = [10, 11, 12]\n\n[expect]\ndecisions = 3");
    return file;
  }
  // A kernel that only sends requests is most likely a benchmark, which would run for seconds.
  if (!kernel.can_be_done() || (kernel.uses_roce() && kernel.buses.masters.empty())) {
    file.add("");
    file.guessed("run_for = \"100us\"",
                 kernel.can_be_done() ? "without this line, a run lasts until every node is done"
                                      : "nothing says when the kernel is done");
  }
  if (kernel.uses_roce() || !kernel.buses.masters.empty()) {
    file.add("");
    file.left(
        "Memory holds no data of yours, and no result is compared. An address may be an argument's "
        "name.",
        "[[memory]]\naddress = 0x1000_0000\nwords = [1, 2, 3]  # or: file = \"input.bin\"\n"
        "[[expect.memory]]\naddress = 0x2000_0000\nwords = [2, 4, 6]");
  }
  return file;
}

}  // namespace ubft
