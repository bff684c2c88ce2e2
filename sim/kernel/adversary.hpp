#pragma once

#include <map>
#include <vector>

#include "models/roce/events.hpp"
#include "models/roce/stack.hpp"

namespace ubft {

/// Internal. Makes a replica Byzantine by standing between an honest core and its RoCE stack. This
/// class only gathers and sends requests. A design that knows its core's messages derives from it.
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

  void send(Request request, Cycle at) { outbox_.emplace(at, std::move(request)); }

 private:
  void pair_up();

  Fifo<Meta> requests_;
  std::vector<std::uint8_t> data_;
  std::multimap<Cycle, Request> outbox_;
};

}  // namespace ubft
