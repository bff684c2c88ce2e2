#include "models/roce/pipeline.hpp"

namespace ubft::roce {

void Pipeline::choose(Picoseconds now) {
  const Picoseconds after_choice =
      profile_->latency - std::min(profile_->latency, profile_->margin);
  for (Fifo<Turn>& queue : waiting_) {
    while (!queue.empty() && queue.front().waits_from <= now && chosen_.size() < profile_->depth) {
      // Headers are made at a steady rate, but headers queued behind a long packet catch up with
      // it.
      const Picoseconds header_at = std::max(now, next_header_);
      next_header_ = header_at + profile_->header_interval;
      Turn& turn = chosen_.extend() = queue.front();
      turn.ready_at = std::max(turn.ready_at, header_at + after_choice);
      if (turn.waits_from < now) turn.waited_until = now;
      for (std::size_t at = chosen_.size() - 1;
           at > 0 && chosen_[at - 1].waited_until > chosen_[at].passes_from &&
           chosen_[at - 1].source == kResponse;
           --at)
        std::swap(chosen_[at - 1], chosen_[at]);
      if (--queue.front().packets == 0) queue.pop();
    }
  }
}

Picoseconds Pipeline::chooses_at() const {
  Picoseconds first = kNever;
  for (const Fifo<Turn>& queue : waiting_) {
    if (!queue.empty()) first = std::min(first, queue.front().waits_from);
  }
  return chosen_.size() < profile_->depth ? first : kNever;
}

Picoseconds Pipeline::sends_at() const {
  if (chosen_.empty()) return kNever;
  const Turn& turn = chosen_.front();
  const bool is_held = turn.source != kRequest && turn.waits_from >= held_from_;
  return is_held ? kNever : turn.ready_at;
}

Pipeline::Turn Pipeline::take() {
  const Turn turn = chosen_.front();
  chosen_.pop();
  return turn;
}

std::uint64_t Pipeline::beats_waiting_at(Picoseconds time) const {
  std::uint64_t beats = 0;
  const Fifo<Turn>& requests = waiting_[kRequest];
  for (std::size_t index = 0; index < requests.size(); ++index) beats += requests[index].beats;
  for (std::size_t index = 0; index < chosen_.size(); ++index) {
    if (chosen_[index].waited_until > time) beats += chosen_[index].beats;
  }
  return beats;
}

}  // namespace ubft::roce
