#pragma once

#include <set>

#include "sim/debug/history.hpp"
#include "sim/report/port_activity.hpp"
#include "sim/scenario/result.hpp"

namespace ubft {

/// Internal. Says why a run failed, from its history and from the last cycles of its replay.
class Investigator : public Observer {
 public:
  /// For a hang, it must watch this many cycles before the end, and each stall from its start.
  static constexpr Cycle kLately = 1000;

  static bool explains_a_hang(const Result& failed);

  /// `hang_ends` is the length of the failed run, if explains_a_hang().
  Investigator(const History& history, const CoreDesign& design, std::optional<Cycle> hang_ends);

  [[nodiscard]] bool watches(Port port) const override { return port == Port::kMemory && lately_; }
  void on_transfer(const Transfer& /*transfer*/) override {}
  void on_memory(Cycle cycle, int replica, const AxiTransfers& moved) override;
  void on_ports(int replica, const CorePins& pins) override { ports_.on_ports(replica, pins); }
  [[nodiscard]] bool watches_pins() const override { return lately_.has_value(); }
  void on_pins(Cycle cycle, int replica, const CorePins& pins) override {
    ports_.on_pins(cycle, replica, pins);
  }
  /// A replica that sleeps neither begins a stall nor ends one.
  [[nodiscard]] std::optional<Window> needs_every_cycle() const override { return lately_; }

  struct Explanation {
    std::string text;  // may be empty
    /// Where to look first.
    std::optional<int> replica;
    std::string port;
  };

  /// Call once the replay is over.
  [[nodiscard]] Explanation explain(const Result& failed) const;

 private:
  /// Lines about one replica.
  struct Waits {
    std::string lines;
    bool are_outside_the_core = false;
    std::string stalled_port;

    void add(const std::string& line) { lines += "  " + line + '\n'; }
  };

  void list_stalls(int replica, Cycle begun_by, Waits& waits) const;
  void list_requests(int replica, Waits& waits) const;
  void list_memory(int replica, Waits& waits) const;
  [[nodiscard]] std::string describe(const TrackedRequest& request) const;

  const History* history_;
  const CoreDesign* design_;
  PortActivity ports_;
  std::optional<Window> lately_;                 // set only for a hang
  std::vector<std::set<std::uint64_t>> polled_;  // by replica, the addresses that it read lately
};

}  // namespace ubft
