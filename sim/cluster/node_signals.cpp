// Lets a test read the registers inside a core.
#include <algorithm>
#include <cstring>

#include "models/base/error.hpp"
#include "sim/cluster/node.hpp"

namespace ubft {

std::uint64_t Replica::signal(std::string_view name) {
  const Bytes bytes = signal_bytes(name);
  if (bytes.size() > sizeof(std::uint64_t))
    throw InputError(quote(name) + " has more than 64 bits; read it with signal_bytes()");
  std::uint64_t value = 0;
  std::memcpy(&value, bytes.data(), bytes.size());
  return value;
}

Bytes Node::signal_bytes(std::string_view name) {
  const CoreState* state = core_->state();
  if (state == nullptr) throw InputError("only the native engine can read a core's signals");
  if (signals_.empty()) {
    // A name starts with the top module's, unless it is that of a port.
    for (const auto& [path, bytes] : state->variables())
      signals_.emplace(path.substr(path.find('.') + 1), bytes);
  }
  const auto found = signals_.find(name);
  if (found == signals_.end()) {
    std::vector<std::string_view> names(signals_.size());
    std::ranges::transform(signals_, names.begin(),
                           [](const auto& it) { return std::string_view(it.first); });
    throw InputError(unknown_name("signal", name, names) +
                     " (Verilator keeps registers, but few wires)");
  }
  wake();
  return found->second;
}

}  // namespace ubft
