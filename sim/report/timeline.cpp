#include "sim/report/timeline.hpp"

#include <fmt/format.h>

#include "sim/kernel/core_pins.hpp"
#include "sim/record/transaction.hpp"

namespace ubft {
namespace {

// Perfetto treats the number 0 specially, so tracks and replicas count from 1 in the file.
constexpr int track_of(Port port) { return static_cast<int>(port) + 1; }
constexpr int kDroppedTrack = track_of(Port::kOther) + 1;
constexpr int landing_track(int peer) { return kDroppedTrack + 1 + peer; }
constexpr int kTracksPerReplica = 100;  // track numbers must differ between replicas too

}  // namespace

// Every string in the file is our own or a port's name, and so is ASCII. For ASCII, fmt's escapes
// are the same as JSON's.
Timeline::Timeline(const std::filesystem::path& file, const ClusterOptions& options,
                   const CoreDesign& design)
    : RequestTracker(options.replicas, design.traits(), options.profile.clock),
      file_(file),
      design_(&design),
      message_of_(design),
      clock_(options.profile.clock),
      window_(options.window) {
  file_.write(R"({"displayTimeUnit":"ns","traceEvents":[)");
  for (int replica = 0; replica < options.replicas; ++replica) {
    file_.write(fmt::format(
        R"({}{{"ph":"M","pid":{},"name":"process_name","args":{{"name":"replica {}"}}}})",
        replica == 0 ? "\n" : ",\n", replica + 1, replica));
    name_track(replica, kDroppedTrack, "dropped");
    for (int peer = 0; peer < options.replicas + design.traits().memory_nodes; ++peer) {
      if (peer != replica)
        name_track(replica, landing_track(peer),
                   "landed from " + name_of_node(peer, options.replicas));
    }
  }
}

void Timeline::on_ports(int replica, const CorePins& pins) {
  for (const CorePort& port : pins.ports) {
    if (&port == pins.find(port.role))
      name_track(replica, track_of(port.role), std::string(name_of(port.role)));
  }
}

void Timeline::on_transfer(const Transfer& transfer) {
  RequestTracker::on_transfer(transfer);
  const std::string message = message_of_(transfer);
  if (!window_.holds(transfer.cycle)) return;
  const Transaction transaction = Transaction::of(transfer, message);
  write_slice({transfer.cycle, transfer.replica, track_of(transfer.port)},
              message.empty() ? transaction.name : message.substr(0, message.find_first_of(" :")),
              transaction.text);
}

void Timeline::on_memory(Cycle cycle, int replica, const AxiTransfers& moved) {
  for (const AxiBurst* burst : {moved.ar, moved.aw}) {
    if (burst == nullptr || !window_.holds(cycle)) continue;
    write_slice({cycle, replica, track_of(Port::kMemory)}, burst == moved.ar ? "read" : "write",
                fmt::format("address={:#x} beats={}", burst->address, burst->beats()));
  }
}

void Timeline::on_ended(const TrackedRequest& request) {
  if (!window_.holds(request.ended)) return;
  Place end{request.ended, request.from, kDroppedTrack};
  // A memory node has no tracks, so its writes end at their sender.
  if (request.landed()) {
    end = request.meta.op == Meta::kRead || request.to >= replicas()
              ? Place{request.ended, request.from, landing_track(request.to)}
              : Place{request.ended, request.to, landing_track(request.from)};
  }
  const std::string message =
      design_->describe_message(request.first_beat.bytes, request.meta.raddr);
  const std::string word = message.empty() ? request.describe() : message;
  write_slice(end, word.substr(0, word.find_first_of(" :")),
              request.landed() ? word : fmt::format("{}: {}", word, request.dropped_because));
  if (!window_.holds(request.posted)) return;
  const std::string arrow = fmt::format(R"("cat":"rdma","name":"request","id":{})", ++arrows_);
  write_event({request.posted, request.from, track_of(Port::kTxMeta)}, R"("ph":"s",)" + arrow);
  write_event(end, R"("ph":"f","bp":"e",)" + arrow);
}

void Timeline::finish() {
  file_.write("\n]}\n");
  file_.commit();
}

void Timeline::name_track(int replica, int track, const std::string& name) {
  write_event({0, replica, track},
              fmt::format(R"("ph":"M","name":"thread_name","args":{{"name":{:?}}})", name));
}

void Timeline::write_slice(Place place, std::string_view name, const std::string& word) {
  // A slice is shorter than a cycle, so that rounding never makes two slices overlap.
  write_event(place,
              fmt::format(R"("ph":"X","dur":{:.6f},"name":{:?},"args":{{"cycle":{},"word":{:?}}})",
                          clock_.microseconds(1) * 0.75, name, place.cycle, word));
}

void Timeline::write_event(Place place, std::string_view rest) {
  file_.write(fmt::format(",\n{{\"ts\":{:.6f},\"pid\":{},\"tid\":{},{}}}",
                          clock_.microseconds(place.cycle), place.replica + 1,
                          (place.replica + 1) * kTracksPerReplica + place.track, rest));
}

}  // namespace ubft
