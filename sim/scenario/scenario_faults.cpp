#include "sim/scenario/scenario_faults.hpp"

#include <algorithm>
#include <utility>

#include "sim/cluster/defaults.hpp"
#include "sim/core/ubft/line.hpp"

namespace ubft {
namespace {

constexpr std::uint64_t kLastMemoryNode = 2;
constexpr Picoseconds kTearDelay = 200 * kNanosecond;

int existing_replica(const TomlTable& table, std::string_view key, std::uint64_t replica,
                     const ClusterOptions& cluster) {
  if (std::cmp_less(replica, cluster.replicas)) return static_cast<int>(replica);
  table.refuse(key, fmt::format("replica {} does not exist: this cluster has replicas 0 to {}",
                                replica, cluster.replicas - 1));
}

/// A bit for each replica in the list.
std::optional<std::uint32_t> read_replicas(const TomlTable& table, std::string_view key,
                                           const ClusterOptions& cluster) {
  const std::optional<std::vector<std::uint32_t>> listed = table.integers(key, UINT32_MAX);
  if (!listed) return {};
  std::uint32_t replicas = 0;
  for (const std::uint32_t replica : *listed)
    replicas |= 1U << existing_replica(table, key, replica, cluster);
  return replicas;
}

template <typename Fault>
void read_span(const TomlTable& table, Clock clock, Fault& fault) {
  assign(fault.probability, table.number("probability", 0, 1));
  assign(fault.delay, table.time("delay", clock));
  assign(fault.at, table.time("at", clock));
  assign(fault.until, table.time("until", clock));
  if (fault.until <= fault.at) table.refuse("until", "`until` must be later than `at`");
}

LinkFault read_link_fault(const TomlTable& table, LinkFault::Kind kind,
                          const ClusterOptions& cluster) {
  using Kind = LinkFault::Kind;
  LinkFault fault{.kind = kind};
  if (kind == Kind::kPartition) {
    table.allow_only({"kind", "isolate", "at", "until"});
    table.require("isolate");
    fault.isolate = *read_replicas(table, "isolate", cluster);
    if (fault.isolate == 0 || fault.isolate == low_bits(static_cast<unsigned>(cluster.replicas))) {
      table.refuse("isolate", "`isolate` must list some of the replicas, and not all");
    }
  } else if (kind == Kind::kDelay) {
    table.allow_only({"kind", "delay", "jitter", "replica", "from", "to", "at", "until"});
    if (!table.has("jitter")) table.require("delay");
  } else {
    table.allow_only({"kind", "probability", "replica", "from", "to", "at", "until"});
    table.require("probability");
  }
  assign(fault.jitter, table.time("jitter", cluster.profile.clock));
  fault.node = read_replica(table, cluster);
  fault.from = read_replica(table, cluster, "from");
  fault.to = read_replica(table, cluster, "to");
  if (fault.from && fault.from == fault.to) table.refuse("to", "a replica sends nothing to itself");
  read_span(table, cluster.profile.clock, fault);
  return fault;
}

NodeFault read_node_fault(const TomlTable& table, NodeFault::Kind kind,
                          const ClusterOptions& cluster) {
  using Kind = NodeFault::Kind;
  std::vector<std::string_view> keys = keys_of(kind);
  keys.insert(keys.end(), {"kind", "replica", "at", "until"});
  table.allow_only(keys);

  NodeFault fault{.kind = kind, .on_memory_node = table.has("memory_node")};
  if (!fault.on_memory_node) table.require("replica");
  if (fault.on_memory_node && table.has("replica"))
    table.refuse("memory_node", "a fault takes `replica` or `memory_node`, and not both");
  assign(fault.node, read_replica(table, cluster));
  assign(fault.node, table.integer("memory_node", 0, kLastMemoryNode));

  if (kind == Kind::kTwin) table.require("copy_reaches");
  if (kind == Kind::kCensor) table.require("origins");
  if (kind == Kind::kLate || kind == Kind::kHold) table.require("delay");
  if (kind == Kind::kTorn) fault.delay = kTearDelay;
  for (const char* key : {"towards", "copy_reaches", "origins"}) {
    assign(fault.peers, read_replicas(table, key, cluster));
    if (table.has(key) && (fault.peers == 0 || has_bit(fault.peers, fault.node))) {
      table.refuse(key, fmt::format("`{}` must list some of replica {}'s peers, and not itself",
                                    key, fault.node));
    }
  }
  assign(fault.message, table.text("message"));
  assign(fault.field, table.text("field"));
  assign(fault.change,
         table.choice("change", {NodeFault::kChangeNames.begin(), NodeFault::kChangeNames.end()}));
  table.at("message", [&] { return line::find_message(fault.message); });
  table.at("field", [&] { return line::check_field(fault.message, fault.field); });
  read_span(table, cluster.profile.clock, fault);
  return fault;
}

}  // namespace

std::optional<int> read_replica(const TomlTable& table, const ClusterOptions& cluster,
                                std::string_view key) {
  const std::optional<std::uint64_t> replica = table.integer(key, 0, INT64_MAX);
  if (!replica) return {};
  return existing_replica(table, key, *replica, cluster);
}

void read_fault(const TomlTable& table, ClusterOptions& cluster) {
  std::vector<std::string_view> kinds(LinkFault::kKindNames.begin(), LinkFault::kKindNames.end());
  kinds.insert(kinds.end(), NodeFault::kKindNames.begin(), NodeFault::kKindNames.end());
  table.require("kind");
  const std::size_t kind = *table.choice("kind", kinds);
  if (kind < LinkFault::kKindNames.size()) {
    cluster.faults.push_back(read_link_fault(table, static_cast<LinkFault::Kind>(kind), cluster));
    return;
  }
  cluster.node_faults.push_back(read_node_fault(
      table, static_cast<NodeFault::Kind>(kind - LinkFault::kKindNames.size()), cluster));
  if (const std::optional<std::string> excess = too_many_faults(cluster))
    table.refuse("kind", *excess);
}

std::vector<std::string_view> keys_of(NodeFault::Kind kind) {
  switch (kind) {
    case NodeFault::Kind::kCrash:
    case NodeFault::Kind::kPause:
      return {"memory_node"};
    case NodeFault::Kind::kMute:
    case NodeFault::Kind::kTrespass:
      return {"towards"};
    case NodeFault::Kind::kTwin:
      return {"copy_reaches"};
    case NodeFault::Kind::kTorn:
      return {"memory_node", "probability", "delay"};
    case NodeFault::Kind::kLate:
      return {"memory_node", "delay"};
    case NodeFault::Kind::kHold:
      return {"towards", "probability", "message", "delay"};
    case NodeFault::Kind::kAlter:
      return {"towards", "probability", "message", "field", "change"};
    case NodeFault::Kind::kScribble:
      return {"probability"};
    case NodeFault::Kind::kCensor:
      return {"origins"};
    default:
      return {"towards", "probability", "message"};
  }
}

}  // namespace ubft
