#pragma once

#include <vector>

#include "sim/checkers/observer.hpp"
#include "sim/record/channels.hpp"
#include "sim/report/port_cycles.hpp"

namespace ubft {

/// Internal. Sorts every cycle of every channel by its valid and ready.
class PortActivity : public Observer {
 public:
  struct Watched {
    Channel channel;
    PortCycles cycles;
    Cycle stalled_since = kNever;
  };

  explicit PortActivity(int replicas) : replicas_(static_cast<std::size_t>(replicas)) {}

  [[nodiscard]] bool watches(Port port) const override { return port <= Port::kRemoteUpdate; }
  void on_transfer(const Transfer& transfer) override;
  void on_ports(int replica, const CorePins& pins) override;
  [[nodiscard]] bool watches_pins() const override { return true; }
  void on_pins(Cycle cycle, int replica, const CorePins& pins) override;

  [[nodiscard]] const std::vector<Watched>& of(int replica) const {
    return replicas_[static_cast<std::size_t>(replica)];
  }

  /// From the first proposal to the last decision, or over the whole run if there was no proposal.
  [[nodiscard]] PortSummary summary() const;

 private:
  std::vector<std::vector<Watched>> replicas_;
  bool has_proposal_ = false;
  Cycle last_decision_ = kNever;
  std::vector<std::vector<Watched>> at_last_decision_;
};

}  // namespace ubft
