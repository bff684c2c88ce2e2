#pragma once

#include <algorithm>
#include <vector>

#include "models/base/fifo.hpp"
#include "models/base/random.hpp"
#include "models/base/time.hpp"
#include "sim/bus/bus_state.hpp"

namespace ubft {

/// Internal. A queue for each ID in use. An empty queue is reused for the next new ID, so the
/// number of queues is bounded by the outstanding bursts, however wide the IDs are.
template <typename Entry>
class AxiIdQueues {
 public:
  struct Queue {
    std::uint32_t id = 0;
    Fifo<Entry> entries;
  };

  [[gnu::noinline]] Fifo<Entry>& of(std::uint32_t id) {
    auto found = std::ranges::find(queues_, id, &Queue::id);
    if (found == queues_.end()) found = std::ranges::find_if(queues_, is_empty);
    Queue& queue = found == queues_.end() ? queues_.emplace_back() : *found;
    queue.id = id;
    return queue.entries;
  }

  [[nodiscard]] bool empty() const { return std::ranges::all_of(queues_, is_empty); }
  void clear() {
    for (Queue& queue : queues_) queue.entries.clear();
  }

  auto begin() { return queues_.begin(); }
  auto end() { return queues_.end(); }

 private:
  static bool is_empty(const Queue& queue) { return queue.entries.empty(); }

  std::vector<Queue> queues_;
};

/// Internal. What waits to be offered on R or B, and in which order. An Entry has a `Cycle due`.
template <typename Entry>
class AxiAnswerQueue {
 public:
  AxiAnswerQueue(Cycle latency, bool reorder, Random random)
      : latency_(latency), reorder_(reorder), random_(random) {}

  /// How long a burst waits for its answer. With the same latency for every burst, none would ever
  /// be overtaken. Long bursts arrive further apart, so their delays are spread more widely.
  Cycle delay_for(unsigned beats) {
    if (!reorder_) return latency_;
    return latency_ + random_.below(std::max(latency_, kLeastSpread) + 2 * beats);
  }

  /// Where the answers to a burst are to be appended.
  Fifo<Entry>& queue_for(std::uint32_t id) { return reorder_ ? by_id_.of(id) : in_order_; }

  /// When the next answer is due. If that is `now` or earlier, the answer is front().
  Cycle next_due(Cycle now) {
    if (!in_order_.empty()) return in_order_.front().due;
    return reorder_ ? choose(now) : kNever;
  }

  /// Unlike next_due(), this chooses nothing.
  [[nodiscard]] Cycle none_due_before() const {
    if (!in_order_.empty()) return in_order_.front().due;
    return by_id_.empty() ? kNever : 0;
  }

  Entry& front() { return in_order_.front(); }
  void pop() { in_order_.pop(); }

  void clear() {
    in_order_.clear();
    by_id_.clear();
  }

  /// `visit_entry` adds what an entry holds besides its time.
  void visit(BusState& state, auto visit_entry) {
    const auto visit_queue = [&](Fifo<Entry>& entries) {
      state.add(entries.size());
      for (std::size_t index = 0; index < entries.size(); ++index) {
        state.add_time(entries[index].due);
        visit_entry(entries[index]);
      }
    };
    state.add(random_);
    visit_queue(in_order_);
    for (auto& [id, entries] : by_id_) visit_queue(entries);
  }

 private:
  static constexpr Cycle kLeastSpread = 16;

  /// Every ID with an answer due has the same chance to go next, so none starves.
  [[gnu::noinline]] Cycle choose(Cycle now) {
    Cycle earliest = kNever;
    Fifo<Entry>* chosen = nullptr;
    std::uint64_t candidates = 0;
    for (auto& [id, entries] : by_id_) {
      if (entries.empty()) continue;
      earliest = std::min(earliest, entries.front().due);
      if (entries.front().due <= now && random_.below(++candidates) == 0) chosen = &entries;
    }
    if (chosen != nullptr) {
      in_order_.push(chosen->front());
      chosen->pop();
    }
    return earliest;
  }

  Fifo<Entry> in_order_;  // answers whose turn is settled
  Cycle latency_;
  bool reorder_;
  AxiIdQueues<Entry> by_id_;
  Random random_;
};

}  // namespace ubft
