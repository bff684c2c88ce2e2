#include "sim/bus/axi_read_port.hpp"

#include <bit>

namespace ubft {

AxiReadPort::AxiReadPort(const AxiPins& pins, Memory& memory, const Scope& scope,
                         const AxiMemoryOptions& options)
    : ar_ready_(pins.ar.ready),
      r_(pins.r),
      beats_(options.latency, options.habits.reorder, scope.random("read order")),
      ar_(pins.ar, AxiAddressMonitor::kRead, pins.r.data.size(), scope),
      slave_(memory, scope, options, "read", pins.r.data.size()) {
  *ar_ready_ = 0;
  drive_garbage();
}

void AxiReadPort::sample_in_reset() {
  ar_.sample_in_reset();
  beats_.clear();
  slave_.room = slave_.outstanding;
  offered_ = false;
  drive_at_ = kNever;
  *ar_ready_ = 0;
  if (*r_.valid != 0) drive_garbage();
}

void AxiReadPort::visit(BusState& state) {
  state.add(offered_, last_address_, ar_.stalled());
  state.add_time(drive_at_);
  slave_.visit(state);
  beats_.visit(state, [&](const Pending& it) {
    state.add(it.beat.data, it.beat.id, it.beat.response, it.beat.last, it.address, it.length);
  });
}

inline void AxiReadPort::queue_beat(Fifo<Pending>& queue, const AxiBurst& burst, unsigned index,
                                    AxiResponse response, Cycle due) {
  Pending& pending = queue.extend();
  pending.due = due;
  pending.address = burst.address_of(index);
  pending.length = 0;
  pending.beat.id = burst.id;
  pending.beat.response = response;
  pending.beat.last = index == burst.len;
  const bool whole =
      burst.beat_bytes() == slave_.bus_bytes && burst.address == burst.aligned_address();
  if (whole && response == AxiResponse::kOkay && !slave_.habits.late_reads) {
    slave_.memory->read(pending.address, {pending.beat.data.bytes.data(), slave_.bus_bytes});
  } else {
    prepare(burst, index, pending);
  }
}

void AxiReadPort::start(const AxiBurst& burst) {
  const AxiResponse response = slave_.judge(burst);
  const Cycle due = slave_.scope.now() + beats_.delay_for(burst.beats());
  if (!offered_) drive_at_ = std::min(drive_at_, due);
  --slave_.room;

  // A polling core reads one beat in almost every cycle, so the first beat skips the loop.
  Fifo<Pending>& queue = beats_.queue_for(burst.id);
  queue_beat(queue, burst, 0, response, due);
  if (burst.len != 0) queue_later_beats(queue, burst, response, due);
}

void AxiReadPort::queue_later_beats(Fifo<Pending>& queue, const AxiBurst& burst,
                                    AxiResponse response, Cycle due) {
  for (unsigned index = 1; index < burst.beats(); ++index)
    queue_beat(queue, burst, index, response, due);
}

void AxiReadPort::prepare(const AxiBurst& burst, unsigned index, Pending& pending) {
  garbage_for(~pending.address).scribble({pending.beat.data.bytes.data(), slave_.bus_bytes});
  pending.length = static_cast<std::size_t>(std::popcount(burst.lanes_of(index, slave_.bus_bytes)));
  if (!slave_.habits.late_reads) fetch(pending);
}

void AxiReadPort::fetch(Pending& pending) const {
  if (pending.beat.response != AxiResponse::kOkay) return;
  const MutableBytes data(pending.beat.data.bytes);
  slave_.memory->read(pending.address,
                      data.subspan(pending.address % slave_.bus_bytes, pending.length));
}

void AxiReadPort::drive_data(Cycle now) {
  drive_at_ = beats_.next_due(now);
  if (now < drive_at_ || slave_.stalls.hold(now)) {
    if (*r_.valid != 0) drive_garbage();
    return;
  }
  offered_ = true;
  drive_at_ = kNever;
  if (slave_.habits.late_reads) fetch(beats_.front());
  last_address_ = beats_.front().address;
  const AxiReadBeat& beat = beats_.front().beat;
  copy_bytes(r_.data, beat.data.bytes.data());
  r_.id.set(beat.id);
  drive_optional(r_.resp, static_cast<std::uint8_t>(beat.response));
  drive_optional(r_.last, beat.last ? 1 : 0);
  std::ranges::fill(r_.user.bytes, 0);
  *r_.valid = 1;
}

void AxiReadPort::drive_garbage() {
  Random garbage = garbage_for(last_address_);
  const std::uint64_t noise = garbage.scribble(r_.data);
  r_.id.set(noise >> 3);
  drive_optional(r_.resp, noise >> 1 & 3);
  drive_optional(r_.last, noise & 1);
  AxiSlave::scribble_user(r_.user, garbage);
  *r_.valid = 0;
}

}  // namespace ubft
