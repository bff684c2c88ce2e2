// The XML with which Vitis describes a kernel's arguments.
#include <pugixml.hpp>

#include "models/base/bits.hpp"
#include "models/base/error.hpp"
#include "models/base/format.hpp"
#include "models/base/text.hpp"
#include "models/io/files.hpp"
#include "sim/build/strings.hpp"
#include "sim/init/registers.hpp"

namespace ubft {
namespace {

constexpr std::size_t kLargestXml = 1 << 20;

enum AddressQualifier { kScalar, kGlobalMemory, kConstantMemory, kLocalMemory, kStream };

std::uint64_t number_in(const pugi::xml_node& argument, const char* name, std::uint64_t most) {
  if (!argument.attribute(name)) throw InputError(fmt::format("an <arg> needs `{}`", name));
  try {
    return parse_unsigned(trimmed(argument.attribute(name).value()), most);
  } catch (const InputError& error) {
    throw InputError(fmt::format("`{}`: {}", name, error.what()));
  }
}

void add_argument(const pugi::xml_node& argument, RegisterMap& map) {
  const std::uint64_t qualifier = number_in(argument, "addressQualifier", kStream);
  if (qualifier >= kLocalMemory) return;
  const std::string name(trimmed(argument.attribute("name").value()));
  if (name.empty()) throw InputError("an <arg> needs `name`");
  map.arguments.push_back(
      {name, number_in(argument, "offset", UINT32_MAX),
       8 * static_cast<unsigned>(number_in(argument, "size", kWidestRegister / 8)),
       qualifier != kScalar});
}

}  // namespace

std::optional<RegisterMap> read_kernel_xml(const std::filesystem::path& file,
                                           const std::string& kernel) {
  std::error_code unreachable;
  if (std::filesystem::file_size(file, unreachable) > kLargestXml) return {};
  const std::string text = read_file(file, kLargestXml);
  const auto refuse = [&](std::ptrdiff_t offset, std::string_view cause) {
    const std::string before = text.substr(0, static_cast<std::size_t>(offset));
    throw InputError(
        fmt::format("{}:{}: {}", shell_path(file), std::ranges::count(before, '\n') + 1, cause));
  };

  pugi::xml_document document;
  const pugi::xml_parse_result parsed = document.load_buffer(text.data(), text.size());
  // Even after a parse error, the part that was read shows whether the file describes this kernel.
  const pugi::xml_node node = document.find_node([&](const pugi::xml_node& it) {
    return std::string_view(it.name()) == "kernel" &&
           kernel == trimmed(it.attribute("name").value());
  });
  if (!node) return {};
  if (!parsed) refuse(parsed.offset, fmt::format("it is not XML: {}", parsed.description()));
  if (!node.child("args")) return {};

  RegisterMap map{.file = file,
                  .has_start = !is_one_of(node.attribute("hwControlProtocol").value(),
                                          {"ap_ctrl_none", "user_managed"})};
  for (const pugi::xml_node& argument : node.child("args").children("arg")) {
    try {
      add_argument(argument, map);
    } catch (const InputError& error) {
      refuse(argument.offset_debug(), error.what());
    }
  }
  return map;
}

}  // namespace ubft
