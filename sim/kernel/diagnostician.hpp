#pragma once

#include <span>
#include <string>
#include <vector>

#include "models/base/context.hpp"
#include "sim/kernel/request_tracker.hpp"

namespace ubft {

/// Internal. What a core's own messages say about a run. It only explains, and judges nothing.
/// This class knows no protocol; a design that does derives from it.
class Diagnostician {
 public:
  struct Finding {
    std::vector<std::string> lines;
    std::string modules;         // in which to look for the fault
    std::optional<int> replica;  // and where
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

  /// Such as "summary", for a request that shows a step which a search should reach.
  [[nodiscard]] virtual std::string_view milestone_of(const TrackedRequest& /*request*/) const {
    return {};
  }

  /// `given` counts each replica's decisions, and `faulty` has a bit for each that owes none.
  [[nodiscard]] virtual Finding explain_hang(std::span<const std::uint64_t> /*given*/,
                                             std::uint32_t /*faulty*/) const {
    return {};
  }

  /// Those of `requests` that served the round that decided `k`, or should have.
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
