#pragma once

#include <algorithm>
#include <type_traits>
#include <vector>

#include "models/base/bits.hpp"
#include "models/base/time.hpp"

namespace ubft {

/// Internal. Collects all that decides what some transactors do next, with times counted from the
/// present. Transactors that give equal states in two cycles behave alike from each of them on,
/// until next_change().
class BusState {
 public:
  /// Forgets what was collected. The transactors that are visited next also move `delay` cycles
  /// into the future.
  void begin(Cycle now, Cycle delay = 0) {
    bytes_.clear();
    now_ = now;
    delay_ = delay;
    next_change_ = kNever;
  }

  [[nodiscard]] Cycle now() const { return now_; }
  [[nodiscard]] Cycle next_change() const { return next_change_; }

  template <typename... Values>
  requires(std::has_unique_object_representations_v<Values>&&...) void add(
      const Values&... values) {
    (append(reinterpret_cast<const std::uint8_t*>(&values), sizeof(values)), ...);
  }

  /// A time that moves with the transactor. All times before the last cycle count as the same.
  void add_time(Cycle& time) {
    add(time == kNever ? kNever : std::max(time + 2, now_) - now_);
    if (time != kNever) time += delay_;
  }

  /// A fixed time at which the transactor starts to behave differently.
  void add_change(Cycle time) {
    if (time >= now_) next_change_ = std::min(next_change_, time);
  }

  bool operator==(const BusState& other) const {
    return next_change_ == other.next_change_ && bytes_ == other.bytes_;
  }

 private:
  void append(const std::uint8_t* first, std::size_t size) {
    bytes_.insert(bytes_.end(), first, first + size);
  }

  std::vector<std::uint8_t> bytes_;
  Cycle now_ = 0;
  Cycle delay_ = 0;
  Cycle next_change_ = kNever;
};

}  // namespace ubft
