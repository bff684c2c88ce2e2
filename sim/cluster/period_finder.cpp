#include "sim/cluster/period_finder.hpp"

#include <algorithm>
#include <cstring>

namespace ubft {
namespace {

constexpr Cycle kLeastPatience = 32;
// A large core gets fewer snapshots, so that copying it stays cheaper than simulating it.
constexpr std::size_t kBytesCopiedPerCycle = 4096;

}  // namespace

PeriodFinder::PeriodFinder(const CoreState& core, std::function<void(BusState&)> visit_buses)
    : core_(&core), visit_buses_(std::move(visit_buses)), suspect_(core.rest().front().data()) {
  std::size_t bytes = 0;
  for (const Bytes part : core.rest()) bytes += part.size();
  snapshot_.resize(bytes);
  least_patience_ = std::max(kLeastPatience, bytes / kBytesCopiedPerCycle);
  for (const CoreState::Timer& timer : core.timers()) {
    laps_.push_back({.first_values = std::vector<std::uint64_t>(timer.variables.size()),
                     .limits = std::vector<Range>(timer.limits.size())});
  }
  last_laps_ = laps_;
  strides_.resize(laps_.size());
}

std::optional<PeriodFinder::Repeat> PeriodFinder::look(Cycle now) {
  if (std::exchange(next_look_, now + 1) != now) {
    quiet_since_ = now;
    take_snapshot(now);
    return {};
  }
  if (!core_matches() || !buses_match(now)) {
    if (now >= give_up_at_) take_snapshot(now);
    return {};
  }

  // A timer that has run out often starts again, and the earlier proof then holds once more.
  if (const std::uint64_t times = periods_left(now)) return Repeat{proven_period_, times};
  const Cycle period = now - start_;
  if (prove(period)) {
    if (const std::uint64_t times = periods_left(now)) return Repeat{period, times, true};
    proven_period_ = 0;
  }

  last_period_ = period;
  std::swap(laps_, last_laps_);
  begin_period(now);
  return {};
}

void PeriodFinder::take_snapshot(Cycle now) {
  std::uint8_t* to = snapshot_.data();
  for (const Bytes part : core_->rest()) to = std::copy_n(part.data(), part.size(), to);
  buses_then_.begin(now);
  visit_buses_(buses_then_);
  proven_period_ = last_period_ = 0;
  begin_period(now);
}

void PeriodFinder::resume(Cycle now) {
  next_look_ = now + 1;
  quiet_since_ = now;
  last_period_ = 0;
  begin_period(now);
}

/// Patience grows with the quiet time, as in Brent's search for a cycle, so any period is found.
void PeriodFinder::begin_period(Cycle now) {
  start_ = now;
  give_up_at_ =
      now + std::max({least_patience_, last_period_, 2 * proven_period_, (now - quiet_since_) / 4});
  for (std::size_t timer = 0; timer < laps_.size(); ++timer) {
    Lap& lap = laps_[timer];
    std::ranges::transform(core_->timers()[timer].variables, lap.first_values.begin(), &Pin::get);
    lap.values = {};
    std::ranges::fill(lap.limits, Range());
  }
  watch_timers();
}

void PeriodFinder::watch_timers() {
  auto lap = laps_.begin();
  for (const CoreState::Timer& timer : core_->timers()) {
    for (const Pin& variable : timer.variables) lap->values.include(variable.get());
    for (std::size_t index = 0; index < timer.limits.size(); ++index)
      lap->limits[index].include(timer.limits[index].get());
    ++lap;
  }
}

bool PeriodFinder::core_matches() {
  if (*suspect_ != snapshot_[suspect_in_snapshot_]) return false;
  const std::uint8_t* then = snapshot_.data();
  for (const Bytes part : core_->rest()) {
    // memcmp is far quicker than a search for the byte, so it finds the block first.
    constexpr std::size_t kBlock = 512;
    for (std::size_t at = 0; at < part.size(); at += kBlock) {
      const std::size_t size = std::min(kBlock, part.size() - at);
      if (std::memcmp(&part[at], then + at, size) == 0) continue;
      const auto [here, there] = std::mismatch(&part[at], &part[at] + size, then + at);
      suspect_ = here;
      suspect_in_snapshot_ = static_cast<std::size_t>(there - snapshot_.data());
      return false;
    }
    then += part.size();
  }
  return true;
}

bool PeriodFinder::buses_match(Cycle now) {
  buses_now_.begin(now);
  visit_buses_(buses_now_);
  return buses_now_ == buses_then_;
}

std::optional<std::int64_t> PeriodFinder::gain_since(
    std::size_t timer, const std::vector<std::uint64_t>& values) const {
  const std::vector<Pin>& variables = core_->timers()[timer].variables;
  const std::uint64_t gain = variables[0].get() - values[0];
  for (std::size_t index = 1; index < variables.size(); ++index) {
    if (variables[index].get() - values[index] != gain) return {};
  }
  return static_cast<std::int64_t>(gain);
}

bool PeriodFinder::prove(Cycle period) {
  for (std::size_t timer = 0; timer < laps_.size(); ++timer)
    laps_[timer].gain = gain_since(timer, laps_[timer].first_values);
  for (std::size_t timer = 0; timer < laps_.size(); ++timer) {
    const std::optional<std::int64_t> gain = laps_[timer].gain;
    // A timer that is loaded in each period ends both at the same value, and so cannot gain the
    // same amount in both.
    if (!gain || (period == last_period_ ? gain != last_laps_[timer].gain : gain != 0))
      return false;
    if (gain != 0 && !free_range(timer)) return false;
  }

  proven_period_ = period;
  for (std::size_t timer = 0; timer < laps_.size(); ++timer) {
    strides_[timer].first_values = laps_[timer].first_values;
    strides_[timer].gain = *laps_[timer].gain;
    strides_[timer].values = laps_[timer].values;
    strides_[timer].free = free_range(timer).value_or(Range());
  }
  return true;
}

/// The values around the last two laps in which the timer neither meets a limit, nor wraps, nor
/// changes its sign. Unset if it did any of those in the two laps.
std::optional<PeriodFinder::Range> PeriodFinder::free_range(std::size_t timer) const {
  const Lap& lap = laps_[timer];
  const Lap& before = last_laps_[timer];
  const Range values = lap.values | before.values;
  const std::uint64_t below_sign =
      low_bits(static_cast<unsigned>(core_->timers()[timer].width.get()) - 1);
  Range free{values.low & ~below_sign, values.low | below_sign};
  if (values.high > free.high || values.high / 2 > below_sign) return {};
  for (std::size_t index = 0; index < lap.limits.size(); ++index) {
    const Range limit = lap.limits[index] | before.limits[index];
    if (limit.low > values.high) {
      free.high = std::min(free.high, limit.low - 1);
    } else if (limit.high < values.low) {
      free.low = std::max(free.low, limit.high + 1);
    } else {
      return {};
    }
  }
  return free;
}

/// How often the proven period will repeat from here, given that the snapshot matches.
std::uint64_t PeriodFinder::periods_left(Cycle now) const {
  if (proven_period_ == 0) return 0;
  std::uint64_t times = (buses_now_.next_change() - now) / proven_period_;
  for (std::size_t timer = 0; timer < strides_.size(); ++timer) {
    const auto& [first_values, gain, values, free] = strides_[timer];
    const std::optional<std::int64_t> shift = gain_since(timer, first_values);
    if (!shift || (gain == 0 && shift != 0)) return 0;
    if (gain == 0) continue;
    const Range next{values.low + static_cast<std::uint64_t>(*shift),
                     values.high + static_cast<std::uint64_t>(*shift)};
    if (next.low > next.high || next.low < free.low || next.high > free.high) return 0;
    const std::uint64_t room = gain > 0 ? free.high - next.high : next.low - free.low;
    times = std::min(times, room / static_cast<std::uint64_t>(std::abs(gain)) + 1);
  }
  return times;
}

void PeriodFinder::advance_timers(std::uint64_t periods) const {
  auto stride = strides_.begin();
  for (const CoreState::Timer& timer : core_->timers()) {
    const std::uint64_t gain = static_cast<std::uint64_t>(stride++->gain) * periods;
    for (const Pin& variable : timer.variables) variable.set(variable.get() + gain);
  }
}

}  // namespace ubft
