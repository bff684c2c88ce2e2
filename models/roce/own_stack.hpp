// Puts a RoCE stack of your own in the model's place. docs/own-stack.md shows how.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "models/base/time.hpp"
#include "models/host/memory.hpp"
#include "models/words.hpp"

namespace ubft {

/// One of a node's queue pairs, as its host would set it up.
struct Connection {
  std::uint32_t qpn = 0;
  int peer = 0;
  std::uint32_t peer_qpn = 0;
  int peer_identity = 0;  // differs from `peer` if the peer is a twin or a restarted replica
};

struct StackSetup {
  int node = 0;
  std::vector<Connection> connections;
  /// For `peer_may_read` and `peer_may_write`, which take a peer's identity.
  const Memory* memory = nullptr;
};

/// A stack's link to its core, its memory and the network during one cycle. Anything that the stack
/// does not take stays queued and holds up its sender.
class StackPort {
 public:
  struct DataBeat {
    Payload data;
    std::uint64_t keep = 0;  // a bit per byte
    bool last = false;
  };

  struct Arrival {
    int peer = 0;
    Bytes packet;  // valid until the next call of receive()
  };

  StackPort() = default;
  StackPort(const StackPort&) = delete;
  StackPort& operator=(const StackPort&) = delete;
  virtual ~StackPort() = default;

  [[nodiscard]] virtual Cycle now() const = 0;

  virtual std::optional<Meta> take_request() = 0;
  /// A beat comes only once its request has been taken.
  virtual std::optional<DataBeat> take_data() = 0;
  /// Returns false if the status queue is full because the core has not emptied it.
  virtual bool give_status(const Status& status) = 0;

  /// These two take no time. Add your memory's latency yourself.
  virtual void read_memory(std::uint64_t address, MutableBytes into) = 0;
  virtual void write_memory(std::uint64_t address, Bytes bytes) = 0;

  /// Whether the link has sent all that it was given.
  [[nodiscard]] virtual bool can_send() const = 0;
  /// Sends a whole packet, from its IPv4 header on. The network does not parse the packet.
  virtual void send(int peer, Bytes packet) = 0;
  virtual std::optional<Arrival> receive() = 0;
};

class Stack {
 public:
  Stack() = default;
  Stack(const Stack&) = delete;
  Stack& operator=(const Stack&) = delete;
  virtual ~Stack() = default;

  /// Runs one cycle. Return false once there is nothing left to do: step() is then called again
  /// only when something is waiting at the port.
  virtual bool step(StackPort& port) = 0;

  /// Called at both ends at once, when a fault that has lost packets between them has healed.
  virtual void reconnect(int /*peer*/) {}
};

/// Called once for each node, memory nodes included.
using StackMaker = std::function<std::unique_ptr<Stack>(const StackSetup&)>;

}  // namespace ubft
