#pragma once

#include "models/io/files.hpp"
#include "models/io/json_writer.hpp"
#include "sim/cluster/options.hpp"
#include "sim/kernel/request_tracker.hpp"
#include "sim/record/message_namer.hpp"
#include "sim/report/poll_finder.hpp"

namespace ubft {

/// Internal. Writes a run in Chrome's trace format, which Perfetto opens: a process per replica, a
/// track per port, and an arrow from each RDMA request to where it ended.
class Timeline : public RequestTracker {
 public:
  Timeline(const std::filesystem::path& file, const ClusterOptions& options,
           const CoreDesign& design, bool shows_polls);

  [[nodiscard]] bool watches(Port /*port*/) const override { return true; }
  void on_ports(int replica, const CorePins& pins) override;
  void on_transfer(const Transfer& transfer) override;
  void on_memory(Cycle cycle, int replica, const AxiTransfers& moved) override;
  void on_rdma(const RdmaEvent& event) override;
  void on_event(const RunEvent& event) override;
  /// A sleeping core does nothing but poll.
  [[nodiscard]] std::optional<Window> needs_every_cycle() const override {
    return shows_polls_ ? std::optional(window_) : std::nullopt;
  }
  void finish();

 private:
  struct Place {
    Cycle cycle;
    int replica;
    int track;
  };

  void on_ended(const TrackedRequest& request) override;
  void name_track(int replica, int track, std::string_view name);
  void write_slice(Place place, std::string_view name, std::string_view word);
  JsonWriter& begin_event(Place place, std::string_view phase);

  OutputFile file_;
  JsonWriter event_;
  const CoreDesign* design_;
  MessageNamer message_of_;
  Clock clock_;
  Window window_;
  bool shows_polls_;
  std::vector<PollFinder> polls_;  // by replica
  std::uint64_t arrows_ = 0;
};

}  // namespace ubft
