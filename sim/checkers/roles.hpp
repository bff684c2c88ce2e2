// The roles that a core's ports can have. To add a stream, add an enumerator before kOther and a
// row here, and connect its model in sim/cluster/node.cpp.
#pragma once

#include <array>
#include <string_view>

#include "models/words.hpp"

namespace ubft {

enum class Port : std::uint8_t {
  kInput,
  kOutput,
  kRemoteUpdate,
  kTxMeta,
  kTxData,
  kTxStatus,
  kMemory,
  // Only on a core that has a signer.
  kSignerRequest,
  kSignerReply,
  /// Any stream that we have no role for. It is drained or left idle.
  kOther
};

/// Internal. What one kind of port is for.
struct Role {
  std::string_view name;
  std::string_view peer;  // the model at its other end
  bool core_sends = false;
  const Layout* layout = nullptr;  // null if its words are plain bytes
  bool has_keep = false;           // whether observers see a keep

  /// Sizes in bytes. Observers see words of `word` bytes, whatever the width of the pins. A port at
  /// least `one_beat` wide moves a word in each beat. A narrower port moves `in_parts` bytes over
  /// several beats.
  std::size_t word = 0;
  std::size_t one_beat = 0;
  std::size_t in_parts = 0;

  /// A core has the port unless its description says otherwise. But if the role has a group, it has
  /// the port only if `[ports]` gives that group a prefix, which replaces the group in `name`.
  std::string_view group;
};

// clang-format off
/// Internal. In the order of Port.
inline constexpr auto kRoles = std::to_array<Role>({
  {"input",            "kvstore",    false, &Proposal::kLayout, false,  8,  4,  4},
  {"output",           "kvstore",    true,  &Decision::kLayout, false, 32,  8,  8},
  {"remoteUpdate",     "kvstore",    true,  &Decision::kLayout, false, 32,  8,  8},
  {"m_axis_tx_meta",   "RoCE stack", true,  &Meta::kLayout,     true,  32, 20, 32},
  {"m_axis_tx_data",   "RoCE stack", true,  nullptr,            true,  64, 64, 64},
  {"s_axis_tx_status", "RoCE stack", false, &Status::kLayout,   false, 64, 64, 64},
  {"m_axi",            "memory"},
  {"signer_request",   "signer",     true,  nullptr,            false, 64, 64, 64, "signer"},
  {"signer_reply",     "signer",     false, nullptr,            false, 64, 64, 64, "signer"},
  {"other",            "drain",      true,  nullptr,            true},
});
// clang-format on

/// Internal.
constexpr const Role& role_of(Port port) { return kRoles[static_cast<std::size_t>(port)]; }

inline constexpr auto kPortNames = [] {
  std::array<std::string_view, kRoles.size()> names;
  for (std::size_t port = 0; port < names.size(); ++port) names[port] = kRoles[port].name;
  return names;
}();

constexpr std::string_view name_of(Port port) { return role_of(port).name; }

/// Internal.
constexpr Port next(Port port) { return static_cast<Port>(static_cast<int>(port) + 1); }

/// Internal.
constexpr bool is_decision(Port port) {
  return port == Port::kOutput || port == Port::kRemoteUpdate;
}

}  // namespace ubft
