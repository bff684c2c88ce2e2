#pragma once

#include "models/faults/plan.hpp"
#include "sim/cluster/options.hpp"
#include "sim/kernel/diagnostician.hpp"

namespace ubft {

/// Internal. What a failure's explanation needs to know about a run since its first cycle. A run
/// that takes snapshots keeps one even if it passes, so this must stay small and quick.
class History : public RequestTracker {
 public:
  struct Landing {
    TrackedRequest write;
    bool read_since = false;
  };

  struct Node {
    Fifo<Landing> landings;  // the last few
    std::uint64_t dropped = 0;
    TrackedRequest first_dropped;
  };

  /// `options` must have its defaults filled in.
  History(const ClusterOptions& options, const CoreDesign& design);

  [[nodiscard]] bool watches(Port port) const override {
    return RequestTracker::watches(port) || is_decision(port) || port == Port::kMemory;
  }
  void on_transfer(const Transfer& transfer) override;
  void on_memory(Cycle cycle, int replica, const AxiTransfers& moved) override;
  /// A replica sleeps only once it has had the time to read what has landed.
  [[nodiscard]] std::optional<Window> needs_every_cycle() const override { return {}; }

  using RequestTracker::replicas;
  [[nodiscard]] const Faulty& faulty() const { return faulty_; }
  [[nodiscard]] bool is_faulty(int node) const { return node >= 0 && has_bit(faulty_nodes_, node); }
  [[nodiscard]] const Diagnostician& diagnostician() const { return *diagnostician_; }
  /// How many decisions each replica has given out.
  [[nodiscard]] const std::vector<std::uint64_t>& given() const { return given_; }
  [[nodiscard]] const Node& node(int replica) const {
    return nodes_[static_cast<std::size_t>(replica)];
  }

 private:
  void on_sent(const TrackedRequest& request) override { diagnostician_->on_sent(request); }
  void on_ended(const TrackedRequest& request) override;

  Faulty faulty_;
  std::uint32_t faulty_nodes_;
  std::unique_ptr<Diagnostician> diagnostician_;
  std::vector<std::uint64_t> given_;
  std::vector<Node> nodes_;
};

}  // namespace ubft
