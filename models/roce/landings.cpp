#include "models/roce/landings.hpp"

namespace ubft::roce {

bool Landings::Due::has_data(std::uint64_t address, Bytes bytes) const {
  if (!data) return true;
  const std::uint64_t offset = address - request.raddr;
  return offset + bytes.size() <= data->size() &&
         std::ranges::equal(bytes, Bytes(*data).subspan(offset, bytes.size()));
}

void Landings::expect(int requester, int responder, const Meta& request, Data data) {
  if (request.len == 0) return fabric_->publish(requester, responder, request);
  queues_[{requester, request.qpn}].push_back(
      {requester, responder, request, std::move(data), fabric_->now});
}

template <typename Test>
bool Landings::land_in_first(std::size_t depth, std::size_t length, Test fits) {
  for (auto& [key, queue] : queues_) {
    const auto end = queue.begin() + static_cast<std::ptrdiff_t>(std::min(depth, queue.size()));
    const auto found = std::find_if(queue.begin(), end, fits);
    if (found == end) continue;
    for (auto passed = found - queue.begin(); passed > 0; --passed) lose_first(queue);
    if (Due& due = queue.front(); (due.landed += length) >= due.request.len) {
      ++landed_for_[due.requester];
      fabric_->publish(due.requester, due.responder, due.request);
      queue.pop_front();
    }
    if (!queue.empty()) queue.front().since = fabric_->now;
    return true;
  }
  return false;
}

void Landings::land(std::uint64_t address, Bytes bytes) {
  const auto is_there = [&](const Due& it) { return it.buffer().holds(address, bytes.size()); };
  const auto is_it = [&](const Due& it) { return is_there(it) && it.has_data(address, bytes); };
  if (land_in_first(1, bytes.size(), is_it) || land_in_first(SIZE_MAX, bytes.size(), is_it)) return;

  const Scope scope(*fabric_->context, "stack");
  if (land_in_first(SIZE_MAX, bytes.size(), is_there)) {
    scope.fail_at(fabric_->cycle(), "stack.data_matches",
                  "node {}'s stack writes {} bytes at {:#x} that are not what was sent", node_,
                  bytes.size(), address);
  } else {
    scope.fail_at(fabric_->cycle(), "stack.stray_access",
                  "node {}'s stack writes {} bytes at {:#x}, where no request is due to land",
                  node_, bytes.size(), address);
  }
}

void Landings::lose_first(Queue& queue) {
  const Due& due = queue.front();
  Context& context = *fabric_->context;
  const int peer = due.requester == node_ ? due.responder : due.requester;
  if (!has_bit(lossy_peers_, peer) && !context.is_excused(due.responder)) {
    Scope(context, "stack", due.requester)
        .fail_at(fabric_->cycle(), "stack.request_lands",
                 "only {} bytes of a {} for node {} have landed, though the network lost nothing",
                 due.landed, due.request.op == Meta::kRead ? "read" : "write", due.responder)
        .word(Meta::kFields, due.request.pack().bytes);
  }
  fabric_->publish(due.requester, due.responder, due.request, Status::kRetriesExceeded);
  queue.pop_front();
}

Picoseconds Landings::patience() const {
  return (fabric_->profile.retries + 1) * fabric_->profile.timeout;
}

Picoseconds Landings::next_to_give_up() const {
  Picoseconds next = kNever;
  for (const auto& [key, queue] : queues_) {
    if (!queue.empty()) next = std::min(next, queue.front().since + patience());
  }
  return next;
}

void Landings::give_up_overdue() {
  for (auto& [key, queue] : queues_) {
    while (!queue.empty() && queue.front().since + patience() <= fabric_->now) lose_first(queue);
  }
}

}  // namespace ubft::roce
