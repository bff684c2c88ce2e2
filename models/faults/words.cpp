#include "models/faults/words.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "models/base/bits.hpp"

namespace ubft {
namespace {

std::string node_of(const NodeFault& fault) {
  return fmt::format("{} {}", fault.on_memory_node ? "memory node" : "replica", fault.node);
}

std::string message_of(const NodeFault& fault) {
  return fault.message.empty() ? "" : " for " + fault.message;
}

std::string links_of(const LinkFault& fault) {
  if (fault.isolate != 0) {
    std::vector<unsigned> isolated;
    for (unsigned node = 0; node < std::bit_width(fault.isolate); ++node) {
      if (has_bit(fault.isolate, node)) isolated.push_back(node);
    }
    return fmt::format("around replica{} {}", isolated.size() > 1 ? "s" : "",
                       fmt::join(isolated, ", "));
  }
  std::string links;
  if (fault.node) links += fmt::format(" of replica {}", *fault.node);
  if (fault.from) links += fmt::format(" from replica {}", *fault.from);
  if (fault.to) links += fmt::format(" to replica {}", *fault.to);
  return links.empty() ? "on every link" : "on the links" + links;
}

}  // namespace

std::string name_of(const LinkFault& fault) {
  return fmt::format("the `{}` fault", faults::row_of(fault.kind).name);
}

std::string name_of(const NodeFault& fault) {
  return fmt::format("the `{}` fault of {}{}", faults::row_of(fault.kind).name, node_of(fault),
                     message_of(fault));
}

std::string start_in_words(const LinkFault& fault) {
  return fmt::format("{} starts {}", name_of(fault), links_of(fault));
}

std::string start_in_words(const NodeFault& fault) {
  return fmt::format("{} {}{}", node_of(fault), faults::row_of(fault.kind).deed,
                     fault.message.empty() ? "" : " (" + fault.message + ')');
}

std::string end_in_words(const LinkFault& fault) {
  return fmt::format("{} heals {}", name_of(fault), links_of(fault));
}

std::string end_in_words(const NodeFault& fault) {
  return fault.restarts() ? node_of(fault) + " restarts after its crash"
                          : name_of(fault) + " heals";
}

}  // namespace ubft
