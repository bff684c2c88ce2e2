#include "sim/build/model_header.hpp"

#include "models/base/text.hpp"
#include "sim/build/strings.hpp"

namespace ubft {
namespace {

using Direction = HeaderPort::Direction;

unsigned number(std::string_view text) {
  return static_cast<unsigned>(std::stoul(std::string(text)));
}

/// Undoes Verilator's escapes: a character that C++ forbids in a name is __0 and two hex digits.
std::string rtl_name(std::string_view member) {
  if (member.starts_with("__SYM__")) member.remove_prefix(7);
  std::string name;
  while (!member.empty()) {
    const bool is_code = member.starts_with("__0") && member.size() >= 5;
    name += is_code ? static_cast<char>(std::stoi(std::string(member.substr(3, 2)), nullptr, 16))
                    : member[0];
    member.remove_prefix(is_code ? 5 : 1);
  }
  return name;
}

Direction direction_in(std::string_view type) {
  if (holds(type, "VL_INOUT") || holds(type, "sc_inout<")) return Direction::kInout;
  if (holds(type, "VL_IN") || holds(type, "sc_in<")) return Direction::kIn;
  if (holds(type, "VL_OUT") || holds(type, "sc_out<")) return Direction::kOut;
  return Direction::kUnknown;
}

/// Returns 0 for a member that is not made of bits.
unsigned width_in(std::string_view line) {
  if (line.starts_with("VL_")) {
    const std::vector<std::string_view> operands = split_at(',', line);
    return number(operands[1]) - number(operands[2]) + 1;
  }
  if (const std::string_view range = between(line, "/*", "*/"); holds(range, ":"))
    return number(range) - number(between(range, ":", "*")) + 1;
  if (holds(line, "sc_bv<")) return number(between(line, "sc_bv<", ">"));
  return holds(line, "<bool>") ? 1 : 0;
}

/// The sizes of an array's dimensions, outermost first.
std::vector<unsigned> dimensions_in(std::string_view line) {
  std::vector<unsigned> sizes;
  const bool is_template = line.starts_with("VlUnpacked");
  const std::vector<std::string_view> parts = split_at(is_template ? ',' : '[', line);
  for (std::size_t part = 1; part < parts.size(); ++part)
    sizes.insert(is_template ? sizes.begin() : sizes.end(), number(parts[part]));
  return sizes;
}

void add_elements(const HeaderPort& port, std::span<const unsigned> dimensions,
                  std::vector<HeaderPort>& ports) {
  if (dimensions.empty()) return ports.push_back(port);
  for (unsigned index = 0; index < dimensions[0]; ++index) {
    const std::string suffix = '[' + std::to_string(index) + ']';
    add_elements({port.name + suffix, port.member + suffix, port.direction, port.width},
                 dimensions.subspan(1), ports);
  }
}

}  // namespace

// The forms are `VL_IN8(&a,7,0);`, `VL_IN8((&a)[2],7,0);`, `VlUnpacked<CData/*7:0*/, 2> &a;`,
// `sc_in<sc_bv<8> > &a;` and `sc_in<bool> (&a)[2];`.
std::vector<HeaderPort> read_ports(std::string_view header) {
  std::vector<HeaderPort> ports;
  for (std::string_view line : split_at('\n', between(header, "// PORTS", "// CELLS"))) {
    line = trimmed(line);
    if (line.starts_with("//") || !holds(line, "&") || width_in(line) == 0) continue;
    std::string_view member = between(line, "&", ";");
    member = member.substr(0, member.find_first_of(",)"));
    add_elements({rtl_name(member), std::string(member),
                  direction_in(line.substr(0, line.find('&'))), width_in(line)},
                 dimensions_in(line), ports);
  }
  return ports;
}

PortList to_port_list(const std::vector<HeaderPort>& ports) {
  PortList list;
  for (const HeaderPort& port : ports) {
    if (port.direction != Direction::kInout)
      list.push_back({port.name, port.direction == Direction::kIn, port.width, {}});
  }
  return list;
}

}  // namespace ubft
