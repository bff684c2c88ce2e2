#pragma once

#include <set>

#include "models/faults/plan.hpp"
#include "sim/kernel/diagnostician.hpp"
#include "sim/report/port_activity.hpp"
#include "sim/scenario/result.hpp"

namespace ubft {

/// Internal. Watches the replay of a failed run, and says why it failed.
class Investigator : public RequestTracker {
 public:
  /// `failed` is the result of the original run. `options` must have its defaults filled in.
  Investigator(const ClusterOptions& options, const CoreDesign& design, const Result& failed);

  [[nodiscard]] bool watches(Port port) const override {
    return port != Port::kMemory || explains_hang_;
  }
  void on_transfer(const Transfer& transfer) override;
  void on_memory(Cycle cycle, int replica, const AxiTransfers& moved) override;
  void on_ports(int replica, const CorePins& pins) override { ports_.on_ports(replica, pins); }
  [[nodiscard]] bool watches_pins() const override { return explains_hang_; }
  void on_pins(Cycle cycle, int replica, const CorePins& pins) override {
    ports_.on_pins(cycle, replica, pins);
  }

  struct Explanation {
    std::string text;  // may be empty
    /// Where to look first.
    std::optional<int> replica;
    std::string port;
  };

  /// Call once the replay is over.
  [[nodiscard]] Explanation explain() const;

 private:
  struct Landing {
    TrackedRequest write;
    bool read_since = false;
  };

  struct Node {
    std::set<std::uint64_t> polled;  // recently polled addresses
    std::deque<Landing> landings;    // the last few
    std::uint64_t dropped = 0;
    TrackedRequest first_dropped;
  };

  /// Lines about one replica.
  struct Waits {
    std::string lines;
    bool are_outside_the_core = false;
    std::string stalled_port;

    void add(const std::string& line) { lines += "  " + line + '\n'; }
  };

  void on_sent(const TrackedRequest& request) override { diagnostician_->on_sent(request); }
  void on_ended(const TrackedRequest& request) override;
  void list_stalls(int replica, Waits& waits) const;
  void list_requests(int replica, Waits& waits) const;
  void list_memory(int replica, Waits& waits) const;
  [[nodiscard]] bool is_faulty(int node) const;
  [[nodiscard]] std::string describe(const TrackedRequest& request) const;

  const CoreDesign* design_;
  const Result* failed_;
  bool explains_hang_;
  Faulty faulty_;
  std::unique_ptr<Diagnostician> diagnostician_;
  PortActivity ports_;
  std::vector<std::uint64_t> given_;
  std::vector<Node> nodes_;
};

}  // namespace ubft
