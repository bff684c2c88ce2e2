// Internal. The framework's only interface to a core. All other code sees only pins.
#pragma once

#include <algorithm>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "models/base/context.hpp"
#include "models/faults/node_fault.hpp"
#include "models/host/memory.hpp"
#include "models/roce/topology.hpp"
#include "sim/checkers/roles.hpp"
#include "sim/kernel/arguments.hpp"
#include "sim/kernel/host_settings.hpp"
#include "sim/kernel/model.hpp"

namespace ubft {

class Adversary;
class CoreState;
class Diagnostician;
class LieLedger;
class Signer;
class Timers;
struct CorePins;
struct Meta;

struct Waiver {
  std::string check;
  std::string reason;
};

/// Features that a scenario may need but that the core interface does not guarantee.
inline const std::vector<std::string_view> kFeatures{"fault_tolerance", "line_rate",
                                                     "memory_errors", "no_status", "torn_writes"};

inline constexpr int kMostReplicas = 16;

/// One verilated instance.
class Core {
 public:
  Core() = default;
  Core(const Core&) = delete;
  Core& operator=(const Core&) = delete;
  virtual ~Core() = default;

  [[nodiscard]] virtual CorePins pins() = 0;
  virtual void eval() = 0;
  virtual void trace(VerilatedFstC& tracer) = 0;
  /// Null if the state is not known, in which case the core never sleeps.
  [[nodiscard]] virtual const CoreState* state() const { return nullptr; }
};

struct CoreSetup {
  int replica = 0;
  int replicas = 0;
  std::uint32_t first_k = 0;
  Engine engine = Engine::kNative;
  HostSettings host;
  /// The replica's node number, or a higher number if this core is a copy of the replica.
  std::optional<int> node;
  /// These override the core's own arguments.
  std::vector<Argument> arguments;
};

/// What a Byzantine replica has to work with.
struct Arsenal {
  std::vector<const NodeFault*> faults;  // among the cluster's options
  Scope scope;
  Clock clock;
  Memory* memory = nullptr;
  /// By replica. Liars share their keys, so only those of the other replicas are null.
  std::vector<std::shared_ptr<Signer>> signers;
  LieLedger* ledger = nullptr;
};

/// A field that a lie can edit.
struct MessageField {
  std::string_view name;
  unsigned width = 0;
  /// A message has the field once in each of so many batches, or of so many proposals of a batch.
  unsigned batches = 1;
  unsigned proposals = 1;
  unsigned weight = 1;  // how often the fault search picks it
};

/// A message that a fault can name.
struct MessageKind {
  std::string_view name;
  std::vector<MessageField> fields;
  unsigned weight = 1;  // how often the fault search picks it
};

/// The properties in which cores differ from each other.
struct CoreTraits {
  std::vector<std::uint32_t> sizes{3};
  std::vector<std::string> features;
  std::uint32_t first_k = 0;
  bool takes_first_k = false;
  QueuePairTable queue_pairs;
  std::vector<Waiver> waivers;
  /// The prefix of each AXI4 master's pins.
  std::vector<std::string> masters{"m_axi"};
  int memory_nodes = 0;
  std::vector<MessageKind> messages;
  const Timers* timers = nullptr;

  std::uint32_t lacks = 0;  // a bit for each Port
  bool has_k = true;
  bool can_be_done = false;
  std::vector<Argument> arguments;
  std::map<std::string, std::uint64_t, std::less<>> region_bases;
  /// The scenario that runs when the user names none. If empty, the bundled scenario runs.
  std::filesystem::path scenario;
  /// The number of queue pairs to each peer, if `queue_pairs` does not list them.
  int channels = 1;
  /// Where in its memory the host tells a restarted core how often it has been restarted.
  std::optional<std::uint64_t> restarts_address;

  [[nodiscard]] QueuePairTable queue_pairs_among(int replicas) const {
    return queue_pairs.empty() ? usual_queue_pairs(replicas + memory_nodes, channels) : queue_pairs;
  }

  [[nodiscard]] bool has_adversary() const { return !messages.empty(); }
  /// These throw InputError if the core has no such message, or the message no such field.
  const MessageKind& require_message(std::string_view message) const;
  /// An empty `message` or field matches any.
  void require_edit(std::string_view message, const NodeFault::Edit& edit) const;

  [[nodiscard]] bool has(Port port) const { return !has_bit(lacks, static_cast<unsigned>(port)); }
  [[nodiscard]] bool has(std::string_view feature) const {
    return std::ranges::count(features, feature) > 0;
  }
};

/// Signals that a wave viewer shows together. Their names are relative to the replica.
struct WaveGroup {
  enum class Radix { kBinary, kDecimal, kHex, kName };

  std::string title;
  std::vector<std::pair<std::string, Radix>> signals;
};

class CoreDesign {
 public:
  CoreDesign() = default;
  CoreDesign(const CoreDesign&) = delete;
  CoreDesign& operator=(const CoreDesign&) = delete;
  virtual ~CoreDesign() = default;

  [[nodiscard]] virtual const CoreTraits& traits() const = 0;

  /// Throws InputError for a cluster size that was not verilated, or a port that is wrong.
  [[nodiscard]] virtual std::unique_ptr<Core> instantiate(VerilatedContext& context,
                                                          const CoreSetup& setup) const = 0;

  /// The regions of memory that a replica uses and opens to its peers. For a number past the last
  /// replica, the regions that this memory node opens to the replicas.
  [[nodiscard]] virtual std::vector<Region> regions(const CoreSetup& setup) const = 0;

  [[nodiscard]] virtual std::string rtl_hash() const = 0;

  /// Where to find a file that the RTL names in `$readmemh`.
  [[nodiscard]] virtual std::string find_data_file(const std::string& name) const { return name; }

  /// Describes a beat of `m_axis_tx_data`. Empty if the design does not recognise the beat.
  [[nodiscard]] virtual std::string describe_message(
      Bytes /*beat*/, std::optional<std::uint64_t> /*address*/) const {
    return {};
  }

  /// Which of traits().messages a stream write completes. Empty if it completes none.
  [[nodiscard]] virtual std::string_view message_ended_by(const Meta& /*write*/,
                                                          Bytes /*first_beat*/,
                                                          int /*replicas*/) const {
    return {};
  }

  /// The replica that leads a view, if the design knows.
  [[nodiscard]] virtual std::optional<int> leader_of(std::uint64_t /*view*/,
                                                     int /*replicas*/) const {
    return {};
  }

  [[nodiscard]] virtual std::unique_ptr<Diagnostician> diagnostician(
      const CoreSetup& setup) const = 0;

  /// Call only if traits().has_adversary(). Throws InputError if a fault names an unknown message.
  [[nodiscard]] virtual std::unique_ptr<Adversary> adversary(const CoreSetup& setup,
                                                             const Arsenal& arsenal) const = 0;

  /// What is worth seeing inside the core, besides its ports.
  [[nodiscard]] virtual std::vector<WaveGroup> wave_groups() const { return {}; }

  /// The program that takes `run FILE` for this core: a path, or a name on PATH.
  [[nodiscard]] virtual std::string simulator() const = 0;
};

/// The design of the core library that this program is linked with.
const CoreDesign& linked_design();

}  // namespace ubft
