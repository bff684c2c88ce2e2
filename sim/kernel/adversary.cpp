#include "sim/kernel/adversary.hpp"

namespace ubft {

void Adversary::post(const Meta& request) {
  requests_.push(request);
  pair_up();
}

void Adversary::post(const Payload& beat) {
  data_.insert(data_.end(), beat.bytes.begin(), beat.bytes.end());
  pair_up();
}

void Adversary::pair_up() {
  for (; !requests_.empty(); requests_.pop()) {
    const Meta& meta = requests_.front();
    const std::size_t bytes = meta.beats() * Payload::kBytes;
    if (data_.size() < bytes) return;
    const auto end = data_.begin() + static_cast<std::ptrdiff_t>(bytes);
    on_request({meta, {data_.begin(), end}});
    data_.erase(data_.begin(), end);
  }
}

bool Adversary::is_backed_up(Cycle now) const {
  constexpr std::size_t kMostWaiting = 64;
  return outbox_.size() > kMostWaiting && std::next(outbox_.begin(), kMostWaiting)->first <= now;
}

void Adversary::step(Cycle now, RoceStack& stack) {
  on_cycle();
  if (has_room(now) || !stack.takes_request() || !stack.takes_data()) return;
  auto& [request, lie] = outbox_.begin()->second;
  if (!lie.faults.empty()) ledger_->expect(std::move(lie));
  stack.post(request.meta);
  for (std::size_t at = 0; at < request.data.size(); at += Payload::kBytes) {
    stack.post(Payload::unpack(Bytes(request.data).subspan(at)));
  }
  outbox_.erase(outbox_.begin());
}

}  // namespace ubft
