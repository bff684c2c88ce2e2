#pragma once

#include <span>
#include <string>
#include <vector>

#include "models/base/context.hpp"
#include "sim/kernel/request_tracker.hpp"

namespace ubft {

/// Internal. Explains a run from the core's own messages, and never fails a check. This class knows
/// no protocol. A design that knows its protocol derives from it.
class Diagnostician {
 public:
  struct Finding {
    std::vector<std::string> lines;
    std::string modules;         // the modules in which to look for the bug
    std::optional<int> replica;  // the replica in which to look
  };

  /// A request's part in one round. It can have waited only for messages of lower steps.
  struct Message {
    static constexpr int kAnyStep = -1;

    TrackedRequest request;
    std::string name;
    int step = kAnyStep;
  };

  Diagnostician() = default;
  Diagnostician(const Diagnostician&) = delete;
  Diagnostician& operator=(const Diagnostician&) = delete;
  virtual ~Diagnostician() = default;

  virtual void on_sent(const TrackedRequest& /*request*/) {}
  virtual void on_landed(const TrackedRequest& /*request*/) {}

  [[nodiscard]] virtual Finding explain(const Failure& /*failure*/) const { return {}; }

  /// The rare protocol step that a request shows, such as "summary". A search counts these steps.
  [[nodiscard]] virtual std::string_view milestone_of(const TrackedRequest& /*request*/) const {
    return {};
  }

  /// `given` counts each replica's decisions, and `faulty` has a bit for each that owes none.
  [[nodiscard]] virtual Finding explain_hang(std::span<const std::uint64_t> /*given*/,
                                             std::uint32_t /*faulty*/) const {
    return {};
  }

  /// The messages among `requests` that served the round that decided `k`, or should have decided
  /// it.
  [[nodiscard]] virtual std::vector<Message> messages_of(
      std::uint32_t /*k*/, std::span<const TrackedRequest> requests) const {
    std::vector<Message> messages;
    for (const TrackedRequest& request : requests) {
      messages.push_back({request, request.meta.op == Meta::kRead ? "read" : "write"});
    }
    return messages;
  }
};

}  // namespace ubft
