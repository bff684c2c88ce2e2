// Writes core.toml.
#include <bit>

#include "models/base/format.hpp"
#include "models/base/text.hpp"
#include "models/io/toml_table.hpp"
#include "sim/build/strings.hpp"
#include "sim/init/names.hpp"
#include "sim/init/project_files.hpp"
#include "sim/kernel/host_settings.hpp"

namespace ubft {
namespace {

namespace fs = std::filesystem;
using Setting = Kernel::Setting;

constexpr unsigned kBitsWithK = 64;
constexpr unsigned kAddressBits = 48;  // of a request
constexpr unsigned kBufferBits = 28;

std::string toml_key(const std::string& name) {
  return std::ranges::all_of(name, is_word_letter) ? name : toml_string(name);
}

std::string assignment(std::string_view key, const std::string& text) {
  return toml_key(std::string(key)) + " = " + toml_string(text);
}

std::string list_of(std::string_view key, std::vector<std::string> texts) {
  for (std::string& text : texts) text = toml_string(text);
  return fmt::format("{} = [{}]", key, joined(texts, ", "));
}

std::string level_of(const std::string& reset) { return names_active_low(reset) ? "low" : "high"; }

/// The built-in value, such as `replica`, that the setting's name suggests, if any.
std::optional<std::string> cluster_value(const Setting& setting) {
  if (setting.is_pointer == true || setting.bits < 2) return {};
  if (names_own_number(setting.name)) return "replica";
  if (names_cluster_size(setting.name)) return "replicas";
  if (setting.name == "first_k" && setting.bits >= 32) return "first_k";
  return {};
}

class CoreFile {
 public:
  CoreFile(const Kernel& kernel, fs::path folder) : kernel_(&kernel), folder_(std::move(folder)) {
    write_design();
    write_data_files();
    write_decisions();
    write_ports();
    write_further_clocks();
    write_arguments();
    write_pins();
    write_start();
    write_queue_pairs();
  }

  Draft file{"core.toml"};

 private:
  void write_design() {
    const Sources& sources = kernel_->sources;
    file.add("# Describes the kernel to ubft-sim. Its docs/description.md explains each key.");
    const std::string top = assignment("top", sources.top);
    sources.top_is_guessed ? file.guessed(top, "no other module uses it") : file.bound(top);
    file.guessed(fmt::format("replicas = [{}]", kernel_->replicas()),
                 kernel_->uses_roce() ? "list the sizes that it is made for, from 1 to 16"
                                      : "it has no RoCE streams");
    if (const auto parameter = kernel_->size_parameter(); parameter && kernel_->uses_roce())
      file.guessed(assignment("replicas_parameter", *parameter), "by its name");
    if (!sources.debug_cores.empty())
      file.guessed(list_of("empty_modules", sources.debug_cores),
                   "for debugging, and without source");
    file.add(assignment("scenario", kFirstScenario));
  }

  void write_data_files() {
    std::vector<fs::path> known;
    for (const fs::path& source : kernel_->sources.used) add_once(known, source.parent_path());
    for (const fs::path& other : kernel_->sources.other_files) add_once(known, other.parent_path());
    std::vector<std::string> found;
    for (const fs::path name : kernel_->sources.data_files) {
      std::error_code unreachable;
      std::vector<fs::path> places{(known.front() / name).lexically_normal()};
      for (const fs::path& folder : known) places.push_back(folder / name.filename());
      const auto place = std::ranges::find_if(
          places, [&](const fs::path& it) { return fs::is_regular_file(it, unreachable); });
      if (place != places.end()) {
        add_once(found, path_from(folder_, *place));
      } else {
        file.left(fmt::format(
            "The RTL reads {}, which was not found. Add its path to `data_files`.", name.string()));
      }
    }
    if (!found.empty()) file.bound(list_of("data_files", found));
  }

  void write_decisions() {
    if (!kernel_->takes_proposals()) return;
    for (const StreamRole* role : {&kernel_->roles.output, &kernel_->roles.remote_update}) {
      if (!role->stream || role->stream->width >= kBitsWithK) continue;
      return file.guessed("has_k = false", role->stream->prefix + " is too narrow for m and k");
    }
    file.left("If decisions carry no k, decision.k_rises fails. Then say:", "has_k = false");
    file.left("If k does not count from 0, decision.no_gaps fails. Say where it starts:",
              "first_k = 1");
  }

  void write_ports() {
    file.add("\n[ports]");
    if (kernel_->clocks.empty())
      file.left("No input is named like a clock. Name one:", "clock = \"\"");
    else
      file.bound(assignment("clock", kernel_->clocks[0]));
    if (kernel_->resets.empty()) {
      file.left("No input is named like a reset. Name one:",
                "reset = \"\"\nreset_active = \"high\"");
    } else {
      file.bound(assignment("reset", kernel_->resets[0]));
      const std::string level = assignment("reset_active", level_of(kernel_->resets[0]));
      kernel_->resets[0].starts_with("ap_rst") ? file.add(level)
                                               : file.guessed(level, "by its name");
    }

    const StreamRoles& roles = kernel_->roles;
    for (const StreamRole* role : {&roles.input, &roles.output, &roles.remote_update, &roles.meta,
                                   &roles.data, &roles.status}) {
      write_stream(*role);
    }
    std::vector<std::string> masters;
    for (const Buses::Axi& master : kernel_->buses.masters) masters.push_back(master.prefix);
    masters.empty() ? file.add("m_axi = []") : file.bound(list_of("m_axi", masters));
    if (kernel_->control) {
      const auto& map = kernel_->registers;
      file.bound(assignment("control", *kernel_->control),
                 map ? "its registers are from " + path_from(folder_, map->file) : "");
    }
    if (kernel_->can_be_done() && kernel_->done_pin)
      file.bound(assignment("done", *kernel_->done_pin));
    write_ports_left();
  }

  void write_stream(const StreamRole& role) {
    if (!role.stream) return file.add(fmt::format("{} = false", role.key));
    const std::string line = assignment(role.key, role.stream->prefix);
    const std::string width = fmt::format("{} bits", role.stream->width);
    switch (role.evidence) {
      case StreamRole::Evidence::kSameName:
        return file.bound(line, width);
      case StreamRole::Evidence::kPartOfName:
        return file.guessed(line, "by its name; " + width);
      case StreamRole::Evidence::kWidth:
        return file.guessed(line, "by its width of " + width);
    }
  }

  void write_ports_left() {
    for (const Buses::Stream& stream : kernel_->roles.others) {
      file.left(fmt::format("The stream {}, of {} bits, has no role, so it is {}.", stream.prefix,
                            stream.width, stream.is_output ? "drained" : "left idle"));
    }
    for (const Buses::Axi& slave : kernel_->buses.slaves) {
      if (slave.prefix != kernel_->control)
        file.left(fmt::format("The AXI slave {} is left idle.", slave.prefix));
    }
    if (!kernel_->tied_low.empty())
      file.left("These inputs stay at 0: " + joined(kernel_->tied_low, ", ") + '.');
    for (const HeaderPort& pin : kernel_->buses.inouts)
      file.left(fmt::format("Nothing drives the inout {}.", pin.name));
  }

  void write_further_clocks() {
    if (kernel_->clocks.size() > 1) file.add("\n[clocks]");
    for (std::size_t at = 1; at < kernel_->clocks.size(); ++at)
      file.guessed(toml_key(kernel_->clocks[at]) + " = 1",
                   "its cycles for each of the first clock's");
    if (kernel_->resets.size() > 1) file.add("\n[resets]");
    for (std::size_t at = 1; at < kernel_->resets.size(); ++at)
      file.guessed(assignment(kernel_->resets[at], level_of(kernel_->resets[at])), "by its name");
  }

  [[nodiscard]] bool is_pointer(const Setting& setting) const {
    return setting.is_pointer.value_or(setting.bits >= kAddressBits &&
                                       !kernel_->buses.masters.empty());
  }

  /// Buffers are 256 MiB apart, or closer if some master could not reach them all.
  [[nodiscard]] std::uint64_t buffer_spacing() const {
    const auto pointers = static_cast<unsigned>(std::ranges::count_if(
        kernel_->settings, [&](const Setting& it) { return is_pointer(it); }));
    unsigned reach = 32;
    for (const Buses::Axi& master : kernel_->buses.masters)
      reach = std::min(reach, master.address_bits);
    return std::clamp<std::uint64_t>((1ULL << reach) / std::bit_ceil(pointers + 1), 4,
                                     1ULL << kBufferBits);
  }

  /// The setting's own name, with a suffix if that name is already taken.
  [[nodiscard]] std::string argument_name(std::string name) const {
    const auto is_taken = [&] {
      return is_one_of(name, {"replica", "replicas", "first_k"}) ||
             std::ranges::count(kHostSettings, name, &HostSetting::name) > 0 ||
             std::ranges::count(values_, name) > 0;
    };
    while (is_taken()) name += "_argument";
    return name;
  }

  void write_arguments() {
    std::uint64_t buffer = 0;
    if (!std::ranges::all_of(kernel_->settings,
                             [](const Setting& it) { return cluster_value(it).has_value(); }))
      file.add(
          "\n# A scenario's [arguments] can replace these. A list gives each replica its "
          "own.\n[arguments]");
    for (const Setting& setting : kernel_->settings) {
      const std::string& name =
          values_.emplace_back(cluster_value(setting).value_or(argument_name(setting.name)));
      if (cluster_value(setting)) continue;
      if (!is_pointer(setting)) {
        file.guessed(toml_key(name) + " = 0", "only you know its value");
        continue;
      }
      buffer += buffer_spacing();
      const std::string line =
          fmt::format("{} = 0x{:04x}_{:04x}", toml_key(name), buffer >> 16, buffer & 0xffff);
      setting.is_pointer ? file.bound(line, "a buffer's address")
                         : file.guessed(line, "a buffer's address, by its width");
    }
  }

  void write_value(const std::string& key, std::size_t at) {
    const Setting& setting = kernel_->settings[at];
    const std::string line = assignment(key, values_[at]);
    cluster_value(setting) ? file.guessed(line, "by the name " + setting.name) : file.add(line);
  }

  void write_pins() {
    const std::vector<Setting>& settings = kernel_->settings;
    if (kernel_->enables.empty() &&
        std::ranges::all_of(settings, [](const Setting& it) { return it.address.has_value(); }))
      return;
    file.add("\n[pins]");
    for (std::size_t at = 0; at < settings.size(); ++at) {
      if (!settings[at].address) write_value(settings[at].name, at);
    }
    for (const std::string& pin : kernel_->enables)
      file.guessed(toml_key(pin) + " = 1", "at 0 it would stop the kernel");
  }

  void write_registers() {
    file.add("");
    if (!kernel_->registers) {
      return file.left(
          "No kernel.xml or register map was found. Add a step for each register that the host "
          "writes:",
          "[[start]]\nwrite = 0x10\nvalue = \"replica\"  # or \"replicas\", or a number\n");
    }

    for (std::size_t at = 0; at < kernel_->settings.size(); ++at) {
      const Setting& setting = kernel_->settings[at];
      if (!setting.address) continue;
      file.add("[[start]]");
      const std::string line = fmt::format("write = 0x{:02x}", *setting.address);
      kernel_->registers->is_guessed ? file.guessed(line, setting.name + ", by a comment")
                                     : file.bound(line, setting.name);
      write_value("value", at);
      file.add(setting.bits > 32 ? "bits = 64\n" : "");
    }
  }

  void write_start() {
    if (kernel_->control) write_registers();
    if (kernel_->start_pin) {
      file.add(kernel_->control ? "[[start]]" : "\n[[start]]");
      file.bound(assignment("pin", *kernel_->start_pin), "starts the kernel");
      file.add("value = 1");
    }
    if (!kernel_->starts_by_register()) return;
    const auto step = [&](const std::string& line, const std::string& bit) {
      kernel_->registers ? file.bound(line, bit) : file.guessed(line, bit + ", where HLS has it");
    };
    file.add("[[start]]");
    step("write = 0x00", "ap_start");
    file.add("value = 1");
    if (!kernel_->can_be_done() || kernel_->done_pin) return;
    file.add("\n[[start]]");
    step("poll = 0x00", "ap_done");
    file.add("mask = 0x2\nvalue = 0x2\ndone = true");
  }

  void write_queue_pairs() {
    if (!kernel_->uses_roce()) return;
    const int nodes = kernel_->replicas();
    std::string table = "[qpn]\n";
    for (int from = 0; from < nodes; ++from) {
      table += fmt::format("from_{} = [", from);
      for (int to = 0; to < nodes; ++to) {
        const int number = from * (nodes - 1) + (to < from ? to : to - 1);
        table += std::to_string(to == from ? 0 : number) + (to + 1 < nodes ? ", " : "]\n");
      }
    }
    file.add("");
    file.left("If meta.qpn_legal fails, give the queue pair from each node to each other:", table);
  }

  const Kernel* kernel_;
  fs::path folder_;
  std::vector<std::string> values_;  // the name of each setting's value
};

}  // namespace

Draft core_file(const Kernel& kernel, const fs::path& folder) {
  return CoreFile(kernel, folder).file;
}

}  // namespace ubft
