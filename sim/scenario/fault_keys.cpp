// Reads and writes the keys of faults. models/faults/kinds.hpp says which keys each kind takes.
#include "sim/cluster/defaults.hpp"
#include "sim/cluster/steering.hpp"
#include "sim/scenario/scenario_keys.hpp"

namespace ubft {
namespace {

constexpr std::uint64_t kLastMemoryNode = 2;
constexpr std::size_t kMostEdits = 64;

/// Passes on only the rows that one kind of fault takes.
struct KeysOfKind {
  template <typename Member, typename Value>
  void operator()(std::string_view name, Member& member, const KeyFormat<Value>& format,
                  Keys::Rule rule = Keys::kOptional) const {
    if (kind.takes(name)) (*all)(name, member, format, kind.needs(name) ? Keys::kRequired : rule);
  }

  Keys* all;
  faults::Keys kind;
};

void kind_key(Keys& keys, std::string_view kind) {
  std::string name(kind);
  keys("kind", name, as_text());
}

void link_fault_keys(Keys& keys, LinkFault& fault, const ClusterOptions& cluster) {
  const faults::LinkRow& row = faults::row_of(fault.kind);
  const KeysOfKind own{&keys, row.keys};
  const Clock clock = cluster.profile.clock;
  kind_key(keys, row.name);
  own("isolate", fault.isolate, as_replicas(cluster.replicas));
  const bool cuts_nothing =
      fault.isolate == 0 || fault.isolate == low_bits(static_cast<unsigned>(cluster.replicas));
  keys.refuse_if(row.keys.takes("isolate") && cuts_nothing, "isolate",
                 "`isolate` must list some of the replicas, and not all");
  keys.check([&](const TomlTable& table) {
    if (row.keys.takes("jitter") && !table.has("jitter")) table.require("delay");
  });
  own("probability", fault.probability, as_number(0, 1));
  own("delay", fault.delay, as_time(clock));
  own("jitter", fault.jitter, as_time(clock));
  own("replica", fault.node, as_replica(cluster.replicas));
  own("from", fault.from, as_replica(cluster.replicas));
  own("to", fault.to, as_replica(cluster.replicas));
  keys.refuse_if(fault.from && fault.from == fault.to, "to", "a replica sends nothing to itself");
  span_keys(keys, fault.at, fault.until, fault.triggers, cluster);
}

void node_keys(Keys& keys, const KeysOfKind& own, NodeFault& fault, int replicas) {
  std::optional<int> replica;
  std::optional<int> memory_node;
  if (keys.is_writing()) (fault.on_memory_node ? memory_node : replica) = fault.node;
  keys.check([](const TomlTable& table) {
    if (!table.has("memory_node")) table.require("replica");
    if (table.has("memory_node") && table.has("replica"))
      table.refuse("memory_node", "a fault takes `replica` or `memory_node`, and not both");
  });
  keys("replica", replica, as_replica(replicas));
  own("memory_node", memory_node, as_integer(0, kLastMemoryNode));
  fault.on_memory_node = memory_node.has_value();
  fault.node = memory_node.value_or(replica.value_or(0));
}

/// Null for a core without an adversary. Such a core skips the scenario, so names are not checked.
const CoreTraits* core_with_messages() {
  const CoreTraits& core = linked_design().traits();
  return core.has_adversary() ? &core : nullptr;
}

void check_edit(const TomlTable& table, const NodeFault& fault, const NodeFault::Edit& edit) {
  if (const CoreTraits* core = core_with_messages())
    table.at("field", [&] { core->require_edit(fault.message, edit); });
}

void check_peers(const TomlTable& table, std::string_view key, std::uint32_t peers,
                 const NodeFault& fault) {
  if (!table.has(key)) return;
  if (fault.on_memory_node) {
    if (peers == 0) table.refuse(key, fmt::format("`{}` must list some replicas", key));
  } else if (peers == 0 || has_bit(peers, fault.node)) {
    table.refuse(key, fmt::format("`{}` must list some of replica {}'s peers, and not itself", key,
                                  fault.node));
  }
}

void edit_keys(Keys& keys, NodeFault::Edit& edit, const NodeFault& fault, int replicas) {
  keys("field", edit.field, as_text(), Keys::kQuietIfZero);
  keys("batch", edit.batch, as_word(), Keys::kQuietIfZero);
  keys("proposal", edit.proposal, as_word(), Keys::kQuietIfZero);
  keys("to", edit.to, as_integer(0, INT64_MAX));
  if (!keys.is_writing() || !edit.to)
    keys("change", edit.change, as_choice(NodeFault::kChangeNames));
  keys("towards", edit.peers, as_replicas(replicas));
  if (!keys.is_writing() || edit.probability != 1)
    keys("probability", edit.probability, as_number(0, 1));
  keys.check([&](const TomlTable& table) {
    if (edit.to && table.has("change"))
      table.refuse("change", "an edit takes `to` or `change`, and not both");
    check_peers(table, "towards", edit.peers, fault);
    check_edit(table, fault, edit);
  });
}

void lie_keys(Keys& keys, const KeysOfKind& own, NodeFault& fault, const ClusterOptions& cluster) {
  own("message", fault.message, as_text(), Keys::kQuietIfZero);
  keys.check([&](const TomlTable& table) {
    if (const CoreTraits* core = fault.message.empty() ? nullptr : core_with_messages())
      table.at("message", [&] { core->require_message(fault.message); });
  });
  if (fault.edits.empty()) {
    own("field", fault.field, as_text(), Keys::kQuietIfZero);
    own("change", fault.change, as_choice(NodeFault::kChangeNames));
  }
  own("every", fault.every, as_length(cluster.profile.clock));
  own("times", fault.times, as_integer(1, UINT32_MAX));
  if (!own.kind.takes("edit")) return;
  keys.tables(
      "edit", fault.edits,
      [&](Keys& inner, NodeFault::Edit& edit) { edit_keys(inner, edit, fault, cluster.replicas); },
      kMostEdits);
  keys.check([&](const TomlTable& table) {
    for (const std::string_view key : {"field", "change"}) {
      if (table.has(key) && table.has("edit"))
        table.refuse(key, fmt::format("a fault with `edit` gives `{}` in each edit", key));
    }
    check_edit(table, fault, {.field = fault.field});
  });
}

void node_fault_keys(Keys& keys, NodeFault& fault, const ClusterOptions& cluster) {
  const faults::NodeRow& row = faults::row_of(fault.kind);
  const KeysOfKind own{&keys, row.keys};
  kind_key(keys, row.name);
  node_keys(keys, own, fault, cluster.replicas);
  for (const std::string_view key : faults::kPeerKeys) {
    own(key, fault.peers, as_replicas(cluster.replicas));
    keys.check([&](const TomlTable& table) { check_peers(table, key, fault.peers, fault); });
  }
  own("probability", fault.probability, as_number(0, 1));
  lie_keys(keys, own, fault, cluster);
  own("delay", fault.delay, as_time(cluster.profile.clock));
  span_keys(keys, fault.at, fault.until, fault.triggers, cluster);
}

void read_fault(const TomlTable& table, ClusterOptions& cluster) {
  std::vector<std::string_view> kinds(LinkFault::kKindNames.begin(), LinkFault::kKindNames.end());
  kinds.insert(kinds.end(), NodeFault::kKindNames.begin(), NodeFault::kKindNames.end());
  table.require("kind");
  const std::size_t kind = *table.choice("kind", kinds);
  if (kind < LinkFault::kKindNames.size()) {
    LinkFault fault{.kind = faults::kLinkRows.at(kind).kind};
    Keys::read(table, [&](Keys& keys) { link_fault_keys(keys, fault, cluster); });
    cluster.faults.push_back(fault);
    return;
  }
  const faults::NodeRow& row = faults::kNodeRows.at(kind - LinkFault::kKindNames.size());
  NodeFault fault{.kind = row.kind, .delay = row.default_delay};
  Keys::read(table, [&](Keys& keys) { node_fault_keys(keys, fault, cluster); });
  cluster.node_faults.push_back(fault);
  if (const std::optional<std::string> excess = too_many_faults(cluster))
    table.refuse("kind", *excess);
}

void move_keys(Keys& keys, Move& move, const ClusterOptions& cluster) {
  keys("at", move.at, as_cycles(cluster.profile.clock), Keys::kRequired);
  keys("verb", move.verb, as_choice(Move::kVerbNames), Keys::kRequired);
  keys("node", move.node,
       as_integer(0, static_cast<std::uint64_t>(cluster.replicas) + kLastMemoryNode),
       Keys::kRequired);
}

void read_move(const TomlTable& table, ClusterOptions& cluster) {
  Move move;
  Keys::read(table, [&](Keys& keys) { move_keys(keys, move, cluster); });
  table.at("verb", [&] { add_move(cluster, move); });
}

}  // namespace

void fault_keys(Keys& keys, ClusterOptions& cluster) {
  keys.each_table("fault", Keys::kMostTables,
                  [&](const TomlTable& table) { read_fault(table, cluster); });
  for (LinkFault& fault : cluster.faults)
    keys.add_table("fault", [&](Keys& inner) { link_fault_keys(inner, fault, cluster); });
  for (NodeFault& fault : cluster.node_faults)
    keys.add_table("fault", [&](Keys& inner) { node_fault_keys(inner, fault, cluster); });
  keys.each_table("steer", Move::kMost, [&](const TomlTable& table) { read_move(table, cluster); });
  for (Move& move : cluster.moves)
    keys.add_table("steer", [&](Keys& inner) { move_keys(inner, move, cluster); });
}

}  // namespace ubft
