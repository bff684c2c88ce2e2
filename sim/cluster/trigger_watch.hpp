#pragma once

#include <functional>
#include <vector>

#include "models/base/fifo.hpp"
#include "models/faults/timekeeper.hpp"
#include "sim/checkers/observer.hpp"
#include "sim/cluster/options.hpp"

namespace ubft {

/// Internal. Watches the cores' pins for the events that start and heal faults.
class TriggerWatch final : public Observer {
 public:
  /// Gives each fault in `options` that has triggers a new span. Calls `on_change` whenever an
  /// event may have changed one. Throws InputError for a message that the design does not have.
  TriggerWatch(ClusterOptions& options, const CoreDesign& design, std::function<void()> on_change);

  [[nodiscard]] bool has_work() const { return !timekeepers_.empty(); }

  /// `identity` is the replica that the core at `node` is, or poses as.
  void add_core(int node, int identity);
  void on_view(Cycle cycle, int node, std::uint64_t view);

  [[nodiscard]] bool watches(Port port) const override {
    return port == Port::kTxMeta || port == Port::kTxData || is_decision(port);
  }
  [[nodiscard]] bool watches_copies() const override { return true; }
  void on_transfer(const Transfer& transfer) override;

 private:
  struct Sender {
    int identity;
    QueuePairNumbers queue_pairs;
    std::uint64_t view = 0;
    // A request and its data may come in either order.
    Fifo<Meta> requests;
    Fifo<Payload> beats;
  };

  Sender& sender_at(int node) { return *senders_[static_cast<std::size_t>(node)]; }
  void note_whole_requests(Cycle cycle, Sender& sender);
  void note(Cycle cycle, const faults::Event& event);

  const CoreDesign* design_;
  int replicas_;
  Clock clock_;
  std::function<void()> on_change_;
  std::vector<faults::Timekeeper> timekeepers_;
  std::vector<std::optional<Sender>> senders_;  // by node; a memory node has none
};

}  // namespace ubft
