#pragma once

#include <deque>

#include "sim/ubft/forger.hpp"

namespace ubft {

/// Internal. Makes a replica of our core misbehave as its faults say: see docs/faults.md.
class UbftAdversary : public Adversary {
 public:
  UbftAdversary(const CoreSetup& setup, const Arsenal& arsenal);

  void on_landed(const RdmaEvent& write) override;

 private:
  struct Misdeed {
    NodeFault fault;
    std::optional<line::Message> message;
  };

  void on_request(Request request) override;
  void on_cycle() override;

  /// Joins the halves of a long record. For the first half, stores it and returns false.
  bool make_whole(Request& request);
  [[nodiscard]] bool is_on(const Misdeed& misdeed) const;
  [[nodiscard]] bool forges_a_view() const;
  void alter(Request& request, line::Message message, int peer, const NodeFault& fault);
  void replay(Request& request, line::Message message);
  void forge(const Misdeed& misdeed, int peer);
  void flood(const Misdeed& misdeed, int peer);
  void scribble();
  void trespass(int peer);

  /// Keeps the cells' numbers rising, and their `mail` moving, whatever is added or left out.
  void post_to(int peer, Request request, line::Message message, Cycle delay = 0);
  void write(int node, std::uint64_t address, std::vector<std::uint8_t> data,
             line::Message message);
  void announce_mail(int peer);
  [[nodiscard]] const Request* earlier(line::Message message);
  [[nodiscard]] line::Message any_message(const Misdeed& misdeed);

  CoreSetup setup_;
  Arsenal arsenal_;
  Random random_;
  Forger forger_;
  QueuePairNumbers queue_pairs_;
  std::vector<Misdeed> misdeeds_;
  std::array<std::deque<Request>, line::kMessageNames.size()> history_;  // as the core sent them
  std::vector<Request> last_cells_;                                      // by peer
  std::multimap<Cycle, int> late_mail_;                                  // when, and for which peer
  Request first_half_;
  std::uint32_t cell_number_;
  std::uint16_t extra_mail_ = 0;
};

}  // namespace ubft
