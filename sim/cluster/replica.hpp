#pragma once

#include <vector>

#include "models/host/kvstore.hpp"
#include "models/host/memory.hpp"
#include "sim/bus/axi_memory.hpp"
#include "sim/bus/stream.hpp"
#include "sim/cluster/options.hpp"

namespace ubft {

/// The values of a core's status outputs. All are 0 if the core has no such outputs.
struct CoreStatus {
  std::uint64_t view = 0;
  bool slow = false;
  std::uint64_t ignored = 0;  // a bit per replica
  bool left_behind = false;

  bool operator==(const CoreStatus&) const = default;
};

/// One core of a cluster, with its kvstore and its memory.
class Replica {
 public:
  Replica(const Replica&) = delete;
  Replica& operator=(const Replica&) = delete;
  virtual ~Replica() = default;

  void propose(std::uint32_t value, std::uint32_t group = 0) { kvstore_.propose({value, group}); }

  [[nodiscard]] const std::vector<Decision>& output() const { return outputs_; }
  [[nodiscard]] const std::vector<Decision>& remote_updates() const { return remote_updates_; }

  [[nodiscard]] KvStore& kvstore() { return kvstore_; }
  [[nodiscard]] Memory& memory() { return *memory_; }
  [[nodiscard]] virtual CoreStatus status() const = 0;
  /// Whether the core has signalled that it is done. Its description defines that signal.
  [[nodiscard]] virtual bool is_done() const = 0;

  /// A register inside the core, by its path from the top module, as in "u_fifo.count_q". Throws
  /// InputError for a name that the verilated model lacks, or for more than 64 bits.
  [[nodiscard]] std::uint64_t signal(std::string_view name);
  /// The same at any width, with the lowest byte first. The bytes are valid until the next cycle.
  [[nodiscard]] virtual Bytes signal_bytes(std::string_view name) = 0;

 private:
  friend class Node;

  Replica(const Scope& kvstore, std::uint32_t first_k, Memory& memory)
      : kvstore_(kvstore, first_k), memory_(&memory) {}

  KvStore kvstore_;
  Memory* memory_;
  std::vector<Decision> outputs_;
  std::vector<Decision> remote_updates_;
};

}  // namespace ubft
