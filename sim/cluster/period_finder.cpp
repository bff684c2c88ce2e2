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

  const Cycle period = now - start_;
  std::uint64_t times = (buses_now_.next_change() - now) / period;
  for (std::size_t timer = 0; timer < laps_.size(); ++timer)
    times = std::min(times, periods_to_a_limit(timer, period == last_period_));
  if (times > 0) return Repeat{period, times};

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
  last_period_ = 0;
  begin_period(now);
}

/// Patience grows with the quiet time, as in Brent's search for a cycle, so any period is found.
void PeriodFinder::begin_period(Cycle now) {
  start_ = now;
  give_up_at_ = now + std::max({least_patience_, last_period_, (now - quiet_since_) / 4});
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

std::uint64_t PeriodFinder::periods_to_a_limit(std::size_t timer, bool has_two_laps) {
  const CoreState::Timer& pins = core_->timers()[timer];
  Lap& lap = laps_[timer];
  const Lap& before = last_laps_[timer];
  const auto gain_of = [&](std::size_t index) {
    return static_cast<std::int64_t>(pins.variables[index].get() - lap.first_values[index]);
  };
  lap.gain = gain_of(0);
  for (std::size_t index = 1; index < pins.variables.size(); ++index) {
    if (gain_of(index) != gain_of(0)) lap.gain.reset();
  }
  if (lap.gain == 0) return kNever;
  // A timer that is loaded in each period ends both at the same value, and so cannot gain the same
  // amount in both.
  if (!lap.gain || !has_two_laps || before.gain != lap.gain) return 0;

  // The timer must not wrap or change its sign either.
  const Range values = lap.values | before.values;
  const std::uint64_t below_sign = low_bits(static_cast<unsigned>(pins.width.get()) - 1);
  Range free{values.low & ~below_sign, values.low | below_sign};
  for (std::size_t index = 0; index < lap.limits.size(); ++index) {
    const Range limit = lap.limits[index] | before.limits[index];
    if (limit.low > values.high) {
      free.high = std::min(free.high, limit.low - 1);
    } else if (limit.high < values.low) {
      free.low = std::max(free.low, limit.high + 1);
    } else {
      return 0;
    }
  }
  if (values.high > free.high || values.high / 2 > below_sign) return 0;
  const std::uint64_t room = *lap.gain > 0 ? free.high - values.high : values.low - free.low;
  return room / static_cast<std::uint64_t>(std::abs(*lap.gain));
}

void PeriodFinder::advance_timers(std::uint64_t periods) const {
  auto lap = laps_.begin();
  for (const CoreState::Timer& timer : core_->timers()) {
    const std::uint64_t gain = static_cast<std::uint64_t>(*lap++->gain) * periods;
    for (const Pin& variable : timer.variables) variable.set(variable.get() + gain);
  }
}

}  // namespace ubft
