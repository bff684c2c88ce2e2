// Internal. The program through which CMake and the gate run Verilator.
//
//   ubft-verilate build REQUEST FOLDER                   writes a library's C++
//   ubft-verilate lint REQUEST FOLDER [OPTION...]        lints each size
//   ubft-verilate describe REQUEST FOLDER                prints what sim/gate/core.py reads
//   ubft-verilate preprocess REQUEST FOLDER [OPTION...]  prints all the sources as one text
#include <functional>

#include "models/base/format.hpp"
#include "sim/build/library_code.hpp"
#include "sim/build/strings.hpp"
#include "sim/kernel/port_binder.hpp"

namespace ubft {
namespace {

namespace fs = std::filesystem;

bool is_configuration(const fs::path& file) { return file.extension() == ".vlt"; }

class Tool {
 public:
  Tool(const fs::path& request, const fs::path& folder)
      : request_(Request::read(request)), folder_(folder), verilator_(request_.verilator, folder) {
    refuse_stray_keywords();
    if (request_.core.empty()) return;
    core_.emplace(TomlTable::read(request_.core), request_.core);
    Rtl& rtl = request_.rtl;
    rtl.top = core_->top;
    rtl.base = request_.core.parent_path();
    rtl.options.insert(rtl.options.end(), core_->verilator_options.begin(),
                       core_->verilator_options.end());
    rtl.empty_modules.insert(rtl.empty_modules.end(), core_->empty_modules.begin(),
                             core_->empty_modules.end());
  }

  void build() const {
    // Remove Verilator's files from an earlier build, or they would be mistaken for this build's.
    for (const fs::path& stale : fs::directory_iterator(folder_)) {
      if (is_one_of(stale.extension().string(), {".cpp", ".h", ".dat"})) fs::remove(stale);
    }
    std::map<int, VerilatedClass> classes;
    const std::vector<ProvedTimer> timers = proved_timers();
    for (auto& [size, rtl] : configurations()) {
      if (!request_.planted.empty()) {
        std::erase_if(rtl.files, std::not_fn(is_configuration));
        rtl.files.push_back(request_.planted);
      }
      add_probes(timers, rtl, folder_);
      const std::string name = core_ ? fmt::format("{}_{}", request_.name, size) : request_.name;
      classes[size] = verilator_.verilate(rtl, name, request_.model_options);
      if (request_.planted.empty()) fmt::print(stderr, "{}", classes[size].warnings);
      if (core_) check_ports(to_port_list(classes[size].ports), *core_, size);
    }
    write_library_code(request_, classes, timers, folder_);
  }

  void lint(const std::vector<std::string>& options) const {
    for (auto& [size, rtl] : configurations()) {
      rtl.options.insert(rtl.options.end(), options.begin(), options.end());
      fmt::print(stderr, "with {} replicas\n", size);
      verilator_.lint(rtl);
    }
  }

  /// The sizes that are verilated, and the RTL of the smallest.
  void describe() const {
    const std::map<int, Rtl> all = configurations();
    for (const auto& [size, rtl] : all) fmt::print("size {}\n", size);
    const Rtl& rtl = all.begin()->second;
    fmt::print("top {}\n", rtl.top);
    for (const std::string& option : rtl.options) fmt::print("option {}\n", option);
    for (const fs::path& file : rtl.files) fmt::print("source {}\n", file.string());
    if (!core_) return;
    if (core_->traits.has(Port::kInput)) fmt::print("stream input\n");
    fmt::print("size_parameter {}\n", core_->replicas_parameter);
    for (const std::string& timer : core_->timers) fmt::print("timer {}\n", timer);
  }

  void preprocess(const std::vector<std::string>& options) const {
    Rtl rtl = verilator_.complete(request_.rtl);
    std::erase_if(rtl.files, is_configuration);
    rtl.options.insert(rtl.options.end(), options.begin(), options.end());
    fmt::print("{}", without(std::string(Outline::kNextFile), verilator_.outline(rtl).text));
  }

 private:
  /// Only the native engine skips idle time.
  [[nodiscard]] std::vector<ProvedTimer> proved_timers() const {
    const fs::path& file = core_ ? request_.core : request_.timers;
    if (file.empty() || request_.engine != "Native") return {};
    const CoreDescription core(TomlTable::read(file), file);
    if (core.timers.empty()) return {};
    const Outline outline = verilator_.outline(request_.rtl);
    try {
      return prove_timers(core.timers, outline.text);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", core.timers_place, error.what()));
    }
  }

  /// The RTL for each cluster size that needs a model of its own.
  [[nodiscard]] std::map<int, Rtl> configurations() const {
    const Rtl whole = verilator_.complete(request_.rtl);
    if (!core_) return {{request_.replicas, whole}};
    std::map<int, Rtl> all;
    for (const std::uint32_t declared : core_->traits.sizes) {
      const auto size = static_cast<int>(declared);
      if (core_->model_for(size) != size) continue;
      all[size] = whole;
      if (!core_->replicas_parameter.empty())
        all[size].options.push_back(fmt::format("-G{}={}", core_->replicas_parameter, size));
    }
    return all;
  }

  /// CMake cannot tell a misspelled keyword from a module whose name is in capitals.
  void refuse_stray_keywords() const {
    for (const std::string& name : request_.rtl.empty_modules) {
      if (!is_in_capitals(name) || !verilator_.outline(request_.rtl).instances_of(name).empty())
        continue;
      throw InputError(fmt::format(
          "unknown argument {} after EMPTY_MODULES: it is no keyword, and the RTL has no instance "
          "of such a module",
          name));
    }
  }

  Request request_;
  fs::path folder_;
  Verilator verilator_;
  std::optional<CoreDescription> core_;
};

}  // namespace
}  // namespace ubft

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() < 3 || !ubft::is_one_of(words[0], {"build", "lint", "describe", "preprocess"})) {
    throw ubft::InputError(
        "usage: ubft-verilate build|lint|describe|preprocess REQUEST FOLDER [OPTION...]");
  }
  const ubft::Tool tool(words[1], std::filesystem::absolute(words[2]).lexically_normal());
  if (words[0] == "build") tool.build();
  if (words[0] == "lint") tool.lint({words.begin() + 3, words.end()});
  if (words[0] == "describe") tool.describe();
  if (words[0] == "preprocess") tool.preprocess({words.begin() + 3, words.end()});
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return ubft::exit_code_for(error);
}
