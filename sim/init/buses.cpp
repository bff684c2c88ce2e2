#include "sim/init/buses.hpp"

#include <map>

#include "sim/build/strings.hpp"

namespace ubft {
namespace {

/// The ports that share a prefix and an index, by their last part in lower case.
struct Group {
  std::string prefix, index;
  std::map<std::string, const HeaderPort*> signals;

  [[nodiscard]] const HeaderPort* find(const std::string& signal,
                                       const std::string& otherwise = "?") const {
    if (signals.contains(signal)) return signals.at(signal);
    return signals.contains(otherwise) ? signals.at(otherwise) : nullptr;
  }

  /// A valid signal with several bits means that several buses were flattened into one set of
  /// ports.
  [[nodiscard]] std::string name_of_lane(unsigned lane, const HeaderPort& valid) const {
    return prefix + (valid.width > 1 ? '[' + std::to_string(lane) + ']' : index);
  }
};

std::map<std::string, Group> groups_of(const std::vector<HeaderPort>& ports) {
  std::map<std::string, Group> groups;
  for (const HeaderPort& port : ports) {
    const std::string name = port.name.substr(0, port.name.find('['));
    const std::string index = port.name.substr(name.size());
    const std::string prefix = holds(name, "_") ? name.substr(0, name.rfind('_')) : "";
    Group& group =
        groups.try_emplace(lower_case(prefix) + index, Group{prefix, index}).first->second;
    group.signals[lower_case(name.substr(prefix.empty() ? 0 : prefix.size() + 1))] = &port;
  }
  return groups;
}

bool add_streams(const Group& group, Buses& buses) {
  const HeaderPort* valid = group.find("tvalid");
  const HeaderPort* data = group.find("tdata");
  if (valid == nullptr || group.find("tready") == nullptr) return false;
  for (unsigned lane = 0; lane < valid->width; ++lane) {
    buses.streams.push_back({group.name_of_lane(lane, *valid),
                             valid->direction == HeaderPort::Direction::kOut,
                             data != nullptr ? data->width / valid->width : 0});
  }
  return true;
}

bool add_axi(const Group& group, Buses& buses) {
  const HeaderPort* valid = group.find("arvalid", "awvalid");
  const HeaderPort* address = group.find("araddr", "awaddr");
  if (valid == nullptr || address == nullptr) return false;
  for (unsigned lane = 0; lane < valid->width; ++lane) {
    (valid->direction == HeaderPort::Direction::kOut ? buses.masters : buses.slaves)
        .push_back({group.name_of_lane(lane, *valid), address->width / valid->width,
                    group.find("arlen", "awlen") != nullptr});
  }
  return true;
}

}  // namespace

Buses::Buses(const std::vector<HeaderPort>& ports) {
  for (const auto& [key, group] : groups_of(ports)) {
    const bool is_stream = !group.prefix.empty() && add_streams(group, *this);
    const bool is_axi = !group.prefix.empty() && add_axi(group, *this);
    for (const auto& [signal, port] : group.signals) {
      if (is_stream && is_one_of(signal, {"tvalid", "tready", "tdata", "tkeep", "tstrb", "tlast",
                                          "tid", "tdest", "tuser"})) {
        continue;
      }
      if (is_axi && signal.find_first_of("awbr") == 0 && !holds(signal, "clk") &&
          !holds(signal, "reset") && signal != "rst" && signal != "rstn") {
        continue;
      }
      (port->direction == HeaderPort::Direction::kIn    ? inputs
       : port->direction == HeaderPort::Direction::kOut ? outputs
                                                        : inouts)
          .push_back(*port);
    }
  }
}

}  // namespace ubft
