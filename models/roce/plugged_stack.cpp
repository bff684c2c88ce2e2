#include "models/roce/plugged_stack.hpp"

#include "models/base/error.hpp"

namespace ubft::roce {
namespace {

/// The number of a queue pair: the core's own number if it has one. Queue pairs to copies are
/// numbered after all of the core's.
std::uint32_t number_of(const Fabric& fabric, const QueuePairTable& table, int from, int to,
                        int channel) {
  const QueuePairNumbers numbers(fabric.nodes, fabric.identity_of(from), table);
  std::uint32_t unused = 0;
  for (const std::uint32_t qpn : numbers.all()) {
    const QueuePairNumbers::FarEnd end = *numbers.far_end_of(qpn);
    if (end.peer == to && end.channel == channel) return qpn;
    unused = std::max(unused, qpn + 1);
  }
  return unused + static_cast<std::uint32_t>(to * numbers.channels() + channel);
}

}  // namespace

PluggedStack::PluggedStack(Fabric& fabric, int node, int nodes, Memory memory,
                           const QueuePairTable& queue_pairs, const StackMaker& make)
    : RoceStack(fabric, node, std::move(memory), queue_pairs),
      landings_(fabric, node),
      inboxes_(static_cast<std::size_t>(nodes)) {
  if (fabric.profile.torn_probability > 0 ||
      std::ranges::count(fabric.faults, LinkFault::Kind::kTear, &LinkFault::kind) > 0)
    throw InputError("only the model of a stack can tear a write, and this run has its own stack");
  request_room_ = 1;  // the user's stack has its own request queue
  StackSetup setup{.node = node, .memory = &memory_};
  for (int peer = 0; peer < nodes; ++peer) {
    Link& link = links_.emplace_back(
        Link{Scope(*fabric.context, "roce", node).random(fmt::format("fates{}", peer))});
    for (int channel = 0; peer != node && channel < numbers_.channels(); ++channel) {
      link.queue_pairs.push_back(number_of(fabric, queue_pairs, node, peer, channel));
      setup.connections.push_back({link.queue_pairs.back(), peer,
                                   number_of(fabric, queue_pairs, peer, node, channel),
                                   fabric.identity_of(peer)});
    }
  }
  stack_ = make(setup);
  wake(fabric.now);
}

PluggedStack& PluggedStack::stack_of(int node) {
  return dynamic_cast<PluggedStack&>(*fabric_->stacks.at(static_cast<std::size_t>(node)));
}

Picoseconds PluggedStack::run() {
  const Picoseconds now = fabric_->now;
  const Clock clock = fabric_->profile.clock;
  Picoseconds next = kNever;
  for (int peer = 0; const Link& link : links_) {
    if (link.reconnect_at <= now) {
      reconnect(peer);
      stack_of(peer).reconnect(node_);
    }
    ++peer;
  }
  landings_.give_up_overdue();

  const auto has_work = [&] {
    return is_busy_ || !requests_.empty() || (!writes_.empty() && !data_.empty());
  };
  if (now >= next_step_ && now % clock.period == 0 && (has_work() || next_arrival() <= now)) {
    is_busy_ = stack_->step(*this);
    next_step_ = now + clock.period;
  }
  if (const Picoseconds due = has_work() ? now : next_arrival(); due != kNever)
    next = clock.time_of(clock.cycles_in(std::max({due, now, next_step_})));
  for (const Link& link : links_) next = std::min(next, link.reconnect_at);
  return std::min(next, landings_.next_to_give_up());
}

void PluggedStack::review_reconnections() {
  for (int peer = 0; Link & link : links_) {
    if (link.has_lost_a_packet)
      link.reconnect_at = std::min(link.reconnect_at, fabric_->reconnection_of(node_, peer, 0));
    wake(link.reconnect_at);
    ++peer;
  }
}

void PluggedStack::reconnect(int peer) {
  Link& link = links_[static_cast<std::size_t>(peer)];
  link.has_lost_a_packet = false;
  link.reconnect_at = kNever;
  inboxes_[static_cast<std::size_t>(peer)].clear();
  stack_->reconnect(peer);
  is_busy_ = true;
  wake(fabric_->now);
}

Picoseconds PluggedStack::next_arrival() const {
  Picoseconds next = kNever;
  for (const Fifo<Packet>& inbox : inboxes_) {
    if (!inbox.empty()) next = std::min(next, inbox.front().lands_at);
  }
  return next;
}

std::optional<Meta> PluggedStack::take_request() {
  if (requests_.empty()) return {};
  Meta request = requests_.front().meta;
  requests_.pop();
  const std::optional<QueuePairNumbers::FarEnd> far = numbers_.far_end_of(request.qpn);
  const bool vanishes = far && !fabric_->route(node_, far->peer);

  Landings::Data data;
  if (request.beats() > 0) {
    if (!vanishes) data = std::make_shared<std::vector<std::uint8_t>>();
    writes_.push_back({request.len, data});
  }
  if (!far) return request;
  if (vanishes) {
    fabric_->publish(node_, far->peer, request, kVanished);
    return {};
  }
  const int to = fabric_->route(node_, far->peer).value_or(far->peer);
  request.qpn =
      links_[static_cast<std::size_t>(to)].queue_pairs[static_cast<std::size_t>(far->channel)];
  PluggedStack& lands_at = request.op == Meta::kRead ? *this : stack_of(to);
  lands_at.landings_.expect(node_, to, request, data);
  lands_at.wake(fabric_->now);
  return request;
}

std::optional<StackPort::DataBeat> PluggedStack::take_data() {
  if (writes_.empty() || data_.empty()) return {};
  const Landings::Data data = writes_.front().data;
  const std::uint64_t bytes = std::min(writes_.front().bytes_left, Payload::kBytes);
  const DataBeat beat{data_.front(), low_bits(static_cast<unsigned>(bytes)),
                      (writes_.front().bytes_left -= bytes) == 0};
  data_.pop();
  if (beat.last) writes_.pop_front();
  if (!data) return {};
  data->insert(data->end(), beat.data.bytes.begin(), beat.data.bytes.end());
  return beat;
}

bool PluggedStack::give_status(const Status& status) {
  if (statuses_.size() >= fabric_->profile.status_queue) return false;
  if (fabric_->profile.status != StatusBeats::kNone) statuses_.push(status);
  return true;
}

bool PluggedStack::is_in_memory(std::uint64_t address, std::size_t length) const {
  if (Region{.size = memory_.capacity()}.holds(address, length)) return true;
  Scope(*fabric_->context, "stack")
      .fail_at(now(), "stack.stray_access", "node {}'s stack uses {} bytes at {:#x}, {}", node_,
               length, address, memory_.why_out_of_range(address, length));
  return false;
}

void PluggedStack::read_memory(std::uint64_t address, MutableBytes into) {
  if (is_in_memory(address, into.size())) memory_.read(address, into);
}

void PluggedStack::write_memory(std::uint64_t address, Bytes bytes) {
  if (bytes.empty() || !is_in_memory(address, bytes.size())) return;
  memory_.write(address, bytes);
  landings_.land(address, bytes);
}

bool PluggedStack::can_send() const { return egress_free_ <= fabric_->now; }

void PluggedStack::send(int peer, Bytes packet) {
  if (!can_send()) throw std::logic_error("a stack sent a packet while can_send() was false");
  if (peer < 0 || peer == node_ || peer >= std::ssize(links_))
    throw std::logic_error(fmt::format("node {}'s stack sent a packet to node {}", node_, peer));
  Link& link = links_[static_cast<std::size_t>(peer)];
  sent_.opcode = Opcode::kOpaque;
  sent_.payload.assign(packet.begin(), packet.end());
  if (transmit(sent_, peer, link.fates)) return;
  landings_.note_loss(peer);
  stack_of(peer).landings_.note_loss(node_);
  link.has_lost_a_packet = true;
  link.reconnect_at = fabric_->reconnection_of(node_, peer, 0);
}

std::optional<StackPort::Arrival> PluggedStack::receive() {
  const Picoseconds first = next_arrival();
  for (Fifo<Packet>& inbox : inboxes_) {
    if (first > fabric_->now || inbox.empty() || inbox.front().lands_at != first) continue;
    std::swap(received_, inbox.front());
    inbox.pop();
    return Arrival{received_.sender, received_.payload};
  }
  return {};
}

}  // namespace ubft::roce
