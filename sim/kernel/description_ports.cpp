// The tables of a core's description that name its ports.
#include "sim/kernel/description.hpp"

namespace ubft {
namespace {

using Name = CoreDescription::Name;

constexpr double kLargestRatio = 64;
const std::vector<std::string_view> kLevels{"low", "high"};

/// `[ports]`, which a file may leave out.
class PortNames {
 public:
  PortNames(const TomlTable& file, std::string file_name)
      : table_(file.table("ports").value_or(TomlTable::parse("", file_name))),
        file_name_(std::move(file_name)) {}

  [[nodiscard]] const TomlTable& table() const { return table_; }

  [[nodiscard]] std::string place_of(std::string_view key) const {
    return table_.has(key) ? table_.place_of(key) : file_name_;
  }

  [[nodiscard]] std::optional<Name> find(std::string_view key) const {
    if (!table_.has(key)) return {};
    return Name{*table_.text(key), place_of(key)};
  }

  [[nodiscard]] Name get(std::string_view key, std::string_view otherwise) const {
    return find(key).value_or(Name{std::string(otherwise), file_name_});
  }

 private:
  TomlTable table_;
  std::string file_name_;
};

void read_masters(const PortNames& names, CoreDescription& core) {
  assign(core.traits.masters, names.table().texts("m_axi"));
  for (const std::string& prefix : core.traits.masters) {
    core.ports.push_back({Port::kMemory,
                          {prefix, names.place_of("m_axi")},
                          "under [ports], list its masters' prefixes, or say `m_axi = []`"});
  }
}

void read_stream(const PortNames& names, Port role, CoreDescription& core) {
  const std::string_view key = name_of(role);
  if (names.table().is_flag(key) && !*names.table().flag(key)) return;
  core.ports.push_back(
      {role, names.get(key, key),
       fmt::format("under [ports], give the stream's prefix, or say `{} = false`", key)});
}

void read_stream_of_group(const PortNames& names, Port role, CoreDescription& core) {
  const std::string_view group = role_of(role).group;
  if (std::optional<Name> prefix = names.find(group)) {
    prefix->text += name_of(role).substr(group.size());
    core.ports.push_back({role, *prefix});
  }
}

void read_clocks_and_resets(const TomlTable& file, const PortNames& names, CoreDescription& core) {
  core.clock = names.get("clock", "clk");
  core.resets = {{names.get("reset", "rst_n"), names.table().choice("reset_active", kLevels) == 1}};
  if (const auto table = file.table("clocks")) {
    for (const std::string& pin : table->keys()) {
      if (pin == core.clock.text) table->refuse(pin, "the first clock's rate is the profile's");
      core.further_clocks.push_back(
          {{pin, table->place_of(pin)}, *table->number(pin, 1 / kLargestRatio, kLargestRatio)});
    }
  }
  if (const auto table = file.table("resets")) {
    for (const std::string& pin : table->keys())
      core.resets.push_back({{pin, table->place_of(pin)}, table->choice(pin, kLevels) == 1});
  }
}

}  // namespace

void read_ports(const TomlTable& file, CoreDescription& core) {
  const PortNames names(file, core.file_name);
  std::vector<std::string_view> keys{"clock", "reset", "reset_active", "control", "status", "done"};
  for (auto role = Port::kInput; role < Port::kOther; role = next(role)) {
    const std::string_view key = role_of(role).group.empty() ? name_of(role) : role_of(role).group;
    if (key != keys.back()) keys.push_back(key);
  }
  names.table().allow_only(keys);
  for (auto role = Port::kInput; role < Port::kOther; role = next(role)) {
    if (role == Port::kMemory) {
      read_masters(names, core);
    } else if (role_of(role).group.empty()) {
      read_stream(names, role, core);
    } else {
      read_stream_of_group(names, role, core);
    }
  }
  read_clocks_and_resets(file, names, core);
  core.control = names.find("control");
  core.status = names.find("status");
  core.done = names.find("done");

  core.traits.can_be_done = core.done.has_value();
  core.traits.lacks = static_cast<std::uint32_t>(low_bits(static_cast<unsigned>(Port::kOther)));
  for (const auto& port : core.ports)
    core.traits.lacks &= ~(1U << static_cast<unsigned>(port.role));
}

}  // namespace ubft
