#include "sim/kernel/request_tracker.hpp"

#include <algorithm>

#include "models/base/format.hpp"
#include "models/roce/events.hpp"
#include "sim/kernel/design.hpp"

namespace ubft {

std::string name_of_node(int node, int replicas) {
  return node < replicas ? fmt::format("replica {}", node)
                         : fmt::format("memory node {}", node - replicas);
}

std::string TrackedRequest::describe() const {
  const bool reads = meta.op == Meta::kRead;
  return fmt::format("{} of {} bytes {} {:#x}", reads ? "read" : "write", meta.len,
                     reads ? "from" : "to", meta.raddr);
}

RequestTracker::RequestTracker(int replicas, const CoreTraits& core, Clock clock) : clock_(clock) {
  for (int replica = 0; replica < replicas; ++replica) {
    senders_.push_back({QueuePairNumbers(replicas + core.memory_nodes, replica,
                                         core.queue_pairs_among(replicas))});
  }
}

void RequestTracker::on_transfer(const Transfer& transfer) {
  Sender& sender = senders_[static_cast<std::size_t>(transfer.replica)];
  if (transfer.port == Port::kTxMeta) {
    const Meta meta = Meta::unpack(transfer.data);
    sender.unsent.push_back({transfer.replica, sender.numbers.peer_of(meta.qpn).value_or(-1), meta,
                             transfer.cycle, meta.beats()});
  } else if (transfer.port == Port::kTxData) {
    sender.beats.push_back(Payload::unpack(transfer.data));
  }
  pair_up(sender);
}

void RequestTracker::pair_up(Sender& sender) {
  for (; !sender.unsent.empty(); sender.unsent.pop_front()) {
    TrackedRequest& request = sender.unsent.front();
    for (; request.beats_missing > 0; --request.beats_missing, sender.beats.pop_front()) {
      if (sender.beats.empty()) return;
      if (request.beats_missing == request.meta.beats()) request.first_beat = sender.beats.front();
    }
    on_sent(request);
    sender.in_flight.push_back(request);
  }
}

void RequestTracker::on_rdma(const RdmaEvent& event) {
  if (event.requester >= replicas()) return;  // a copy
  std::deque<TrackedRequest>& in_flight =
      senders_[static_cast<std::size_t>(event.requester)].in_flight;
  const auto request = std::ranges::find_if(in_flight, [&](const TrackedRequest& it) {
    return it.to == event.responder && it.meta.op == event.op && it.meta.raddr == event.raddr &&
           it.meta.len == event.len;
  });
  // A write whose ACKs were all lost ends twice: it lands, and is later reported as dropped.
  if (request == in_flight.end()) return;
  request->ended = clock_.cycles_in(event.time);
  request->dropped_because = event.dropped_because;
  on_ended(*request);
  in_flight.erase(request);
}

std::vector<TrackedRequest> RequestTracker::outstanding(int replica) const {
  const Sender& sender = senders_[static_cast<std::size_t>(replica)];
  std::vector<TrackedRequest> requests(sender.in_flight.begin(), sender.in_flight.end());
  requests.insert(requests.end(), sender.unsent.begin(), sender.unsent.end());
  return requests;
}

}  // namespace ubft
