#pragma once

#include <map>
#include <vector>

#include "models/roce/events.hpp"
#include "models/roce/stack.hpp"

namespace ubft {

/// Internal. What makes a replica Byzantine: it stands between an honest core and its RoCE stack.
/// This class only gathers and sends requests; a design that knows its messages derives from it.
class Adversary {
 public:
  struct Request {
    Meta meta;
    std::vector<std::uint8_t> data;  // of a stream write, in whole beats
  };

  Adversary() = default;
  Adversary(const Adversary&) = delete;
  Adversary& operator=(const Adversary&) = delete;
  virtual ~Adversary() = default;

  /// The core's side, as a stack's.
  void post(const Meta& request);
  void post(const Payload& beat);
  /// It pushes back as the stack does, or its queue would grow without end.
  [[nodiscard]] bool has_room(Cycle now) const {
    return outbox_.empty() || outbox_.begin()->first > now;
  }

  /// Call once a cycle.
  void step(Cycle now, RoceStack& stack);

  /// A peer's write has landed in this replica's memory.
  virtual void on_landed(const RdmaEvent& /*write*/) {}

 protected:
  /// A whole request from the core, which goes nowhere unless it is sent.
  virtual void on_request(Request request) = 0;
  virtual void on_cycle() = 0;

  void send(Request request, Cycle at) { outbox_.emplace(at, std::move(request)); }

 private:
  void pair_up();

  Fifo<Meta> requests_;
  std::vector<std::uint8_t> data_;
  std::multimap<Cycle, Request> outbox_;
};

}  // namespace ubft
