#include "sim/init/init.hpp"

#include "models/base/format.hpp"
#include "models/io/escape.hpp"
#include "models/io/files.hpp"
#include "models/io/scratch_folder.hpp"
#include "sim/build/strings.hpp"
#include "sim/init/project_files.hpp"
#include "sim/kernel/port_binder.hpp"

namespace ubft {
namespace {

namespace fs = std::filesystem;

void refuse_to_overwrite(const fs::path& folder) {
  for (const char* name : {"CMakeLists.txt", "core.toml", "gate.toml", kFirstScenario}) {
    std::error_code absent;
    if (!fs::exists(fs::symlink_status(folder / name, absent))) continue;
    throw InputError(shell_path(folder / name) +
                     " exists, and init overwrites nothing; give another folder with --out");
  }
}

/// The Verilator that this program was built with, or the one on PATH if that is gone.
fs::path verilator_program() { return fs::exists(UBFT_VERILATOR) ? UBFT_VERILATOR : "verilator"; }

/// The installation or the build folder that this program is in. Empty if it is in neither.
fs::path find_package() {
  fs::path prefix = fs::read_symlink("/proc/self/exe").parent_path().parent_path();
  std::error_code unreachable;
  for (const char* folder : {UBFT_PACKAGE_FOLDER, "."}) {
    if (fs::exists(prefix / folder / "ubft-sim-config.cmake", unreachable)) return prefix;
  }
  return {};
}

Kernel read_kernel(const InitArguments& arguments) {
  const ScratchFolder scratch;
  const Verilator verilator(verilator_program(), scratch.path());
  Sources sources = choose_sources(arguments.sources, arguments.top, verilator);
  for (const std::string& module : arguments.empty_modules) add_once(sources.debug_cores, module);
  try {
    const VerilatedClass model =
        verilator.verilate(verilator.complete(sources.rtl()), "top", {"--cc"});
    return {std::move(sources), model.ports};
  } catch (const VerilatorRefused& error) {
    const std::string here = fs::current_path() / "";
    throw InputError(
        fmt::format("{}\nNo project was written. Give init further sources, a .f list with "
                    "+incdir+, +define+ or options, or `--empty MODULE`.",
                    here == "/" ? error.what() : without(here, error.what())));
  }
}

std::string notes_of(const std::vector<Draft>& files, Draft::Kind kind, const std::string& title) {
  std::string text;
  for (const Draft& file : files) {
    for (const Draft::Note& note : file.notes()) {
      if (note.kind != kind) continue;
      text += fmt::format("  {:<13} {}\n", fmt::format("{}:{}", file.name().string(), note.line),
                          note.text);
    }
  }
  return text.empty() ? "" : fmt::format("\n{}\n{}", title, text);
}

/// The port errors that the build will report. `init` only lists them, since its files are guesses.
std::string port_problems(const Kernel& kernel, const Draft& core) {
  try {
    check_ports(to_port_list(kernel.ports),
                CoreDescription(TomlTable::parse(core.text(), core.name()), core.name()),
                kernel.replicas());
    return "";
  } catch (const InputError& error) {
    std::string text = "\nIt will not build until these are put right:\n";
    for (const std::string_view line : split_at('\n', error.what()))
      text += fmt::format("  {}\n", printable(line));
    return text;
  }
}

std::string report(const Kernel& kernel, const std::vector<Draft>& files, const fs::path& folder) {
  std::vector<std::string> names;
  names.reserve(files.size());
  for (const Draft& file : files) names.push_back(file.name());
  const std::string build = shell_path(folder / "build");
  return fmt::format("Wrote a project for {} in {}: {}\n", kernel.sources.top, shell_path(folder),
                     joined(names, ", ")) +
         notes_of(files, Draft::Kind::kBound, "Bound:") +
         notes_of(files, Draft::Kind::kGuessed, "Guessed:") +
         notes_of(files, Draft::Kind::kLeft, "Left to you:") + port_problems(kernel, files.at(1)) +
         fmt::format(
             "\nTo build and run it:\n  cmake -S {0} -B {1} && cmake --build {1} -j 2 && {2} run\n",
             shell_path(folder), build, shell_path(folder / "build" / simulator_name(kernel)));
}

}  // namespace

std::string init_project(const InitArguments& arguments) {
  std::error_code unreachable;  // writing there reports it
  const fs::path whole = fs::absolute(fs::path(arguments.out) / ".");
  const fs::path real = fs::weakly_canonical(whole, unreachable);
  const fs::path folder = ((unreachable ? whole : real) / "").lexically_normal().parent_path();
  refuse_to_overwrite(folder);
  const Kernel kernel = read_kernel(arguments);
  const std::vector<Draft> files{cmake_file(kernel, folder, find_package()),
                                 core_file(kernel, folder), gate_file(kernel),
                                 scenario_file(kernel)};
  make_folder((folder / kFirstScenario).parent_path());
  for (const Draft& file : files) write_file(folder / file.name(), file.text());
  return report(kernel, files, folder);
}

}  // namespace ubft
