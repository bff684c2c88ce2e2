#pragma once

#include <map>
#include <vector>

#include "models/roce/events.hpp"
#include "models/roce/stack.hpp"
#include "sim/kernel/lie_ledger.hpp"

namespace ubft {

/// Internal. Makes a replica Byzantine by standing between an honest core and its RoCE stack. This
/// class only gathers and sends requests. A design that knows its core's messages derives from it.
class Adversary {
 public:
  struct Request {
    Meta meta;
    std::vector<std::uint8_t> data;  // of a stream write, in whole beats
  };

  explicit Adversary(LieLedger& ledger) : ledger_(&ledger) {}
  Adversary(const Adversary&) = delete;
  Adversary& operator=(const Adversary&) = delete;
  virtual ~Adversary() = default;

  /// The core calls these in place of the stack's post().
  void post(const Meta& request);
  void post(const Payload& beat);
  /// Pushes back on the core as the stack does. Otherwise the outbox would grow without limit.
  [[nodiscard]] bool has_room(Cycle now) const {
    return outbox_.empty() || outbox_.begin()->first > now;
  }

  /// Call once a cycle.
  void step(Cycle now, RoceStack& stack);

  /// A peer's write has landed in this replica's memory.
  virtual void on_landed(const RdmaEvent& /*write*/) {}

 protected:
  /// Called with each whole request from the core. The request is dropped unless this sends it on.
  virtual void on_request(Request request) = 0;
  virtual void on_cycle() = 0;

  /// If the request is a lie, `lie` tells the ledger what to look out for.
  void send(Request request, Cycle at, LieLedger::Write lie = {}) {
    outbox_.emplace(at, std::pair(std::move(request), std::move(lie)));
  }
  /// Whether the stack has fallen behind, so that a request which nobody needs should wait.
  [[nodiscard]] bool is_backed_up(Cycle now) const;

 private:
  void pair_up();

  LieLedger* ledger_;
  Fifo<Meta> requests_;
  std::vector<std::uint8_t> data_;
  std::multimap<Cycle, std::pair<Request, LieLedger::Write>> outbox_;
};

}  // namespace ubft
