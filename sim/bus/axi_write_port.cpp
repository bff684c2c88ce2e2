#include "sim/bus/axi_write_port.hpp"

#include <bit>

namespace ubft {

AxiWritePort::AxiWritePort(const AxiPins& pins, Memory& memory, const Scope& scope,
                           const AxiMemoryOptions& options)
    : aw_pins_(pins.aw),
      w_pins_(pins.w),
      b_(pins.b),
      aw_(pins.aw, AxiAddressMonitor::kWrite, pins.w.data.size(), scope),
      w_(pins, scope),
      slave_(memory, scope, options, "write", pins.w.data.size()),
      responses_(options.latency, options.habits.reorder, scope.random("write order")) {
  *pins.aw.ready = *pins.w.ready = 0;
  drive_garbage();
}

void AxiWritePort::sample_in_reset() {
  aw_.sample_in_reset();
  w_.sample_in_reset();
  writes_.clear();
  beats_.clear();
  held_.clear();
  responses_.clear();
  slave_.room = slave_.outstanding;
  offered_ = false;
  wake_at_ = 0;
  *aw_pins_.ready = *w_pins_.ready = 0;
  if (*b_.valid != 0) drive_garbage();
}

/// A write that makes headway changes `handshakes_`, so the queues of writes can be left out.
void AxiWritePort::visit(BusState& state) {
  state.add(handshakes_, offered_, aw_.stalled(), w_.stalled());
  state.add_time(wake_at_);
  slave_.visit(state);
  responses_.visit(state, [](const Pending&) {});
}

bool AxiWritePort::may_take_address() const {
  if (slave_.room == 0) return false;
  if (!slave_.habits.aw_waits_for_w) return true;
  // A beat belongs to the next burst only once all earlier bursts have all their beats.
  return writes_.empty() && (!beats_.empty() || w_.stalled());
}

void AxiWritePort::drive_channels() {
  const Cycle now = slave_.scope.now();
  Stalls& stalls = slave_.stalls;
  *aw_pins_.ready = may_take_address() && !stalls.hold(now, aw_.stalled()) ? 1 : 0;
  *w_pins_.ready = beats_.size() < kEarlyBeats && !stalls.hold(now, w_.stalled()) ? 1 : 0;
  if (offered_) return;
  if (responses_.next_due(now) <= now && !stalls.hold(now)) {
    drive_response(responses_.front().response);
  } else if (*b_.valid != 0) {
    drive_garbage();
  }
}

void AxiWritePort::drive_response(const AxiWriteResponse& response) {
  if (slave_.habits.writes_at_b) land_held_burst(response.id);
  offered_ = true;
  b_.id.set(response.id);
  drive_optional(b_.resp, static_cast<std::uint8_t>(response.response));
  std::ranges::fill(b_.user.bytes, 0);
  *b_.valid = 1;
}

void AxiWritePort::drive_garbage() {
  Random garbage = slave_.garbage.keyed(slave_.garbage.next());
  b_.id.set(garbage.next());
  drive_optional(b_.resp, garbage.next() & 3);
  AxiSlave::scribble_user(b_.user, garbage);
  *b_.valid = 0;
}

void AxiWritePort::sample_channels(AxiTransfers& moved) {
  moved.aw = aw_.sample();
  if (moved.aw != nullptr) w_.expect(*moved.aw);
  moved.w = w_.sample(aw_.waiting());
  if (moved.aw != nullptr) {
    writes_.push({*moved.aw, slave_.judge(*moved.aw)});
    --slave_.room;
  }
  if (moved.w != nullptr) beats_.push(*moved.w);
  write_beats();
  // Pop last, so that no push overwrites the popped response that `moved.b` points to.
  if (offered_ && *b_.ready != 0) {
    moved.b = &responses_.front().response;
    responses_.pop();
    offered_ = false;
    ++slave_.room;
  }
  if (moved.aw != nullptr || moved.w != nullptr || moved.b != nullptr) ++handshakes_;
  const bool is_busy =
      slave_.stalls.possible() || (*aw_pins_.valid | *w_pins_.valid | *b_.valid) != 0;
  wake_at_ = is_busy ? 0 : responses_.none_due_before();
}

void AxiWritePort::write_beats() {
  for (; !writes_.empty() && !beats_.empty(); beats_.pop()) {
    auto& [burst, response, beats_taken] = writes_.front();
    const AxiWriteBeat& beat = beats_.front();
    const std::uint64_t lanes = beat.strobe & burst.lanes_of(beats_taken, slave_.bus_bytes);
    const Store store{.row = burst.address_of(beats_taken) & ~(slave_.bus_bytes - 1),
                      .lanes = response == AxiResponse::kOkay ? lanes : 0,
                      .data = beat.data,
                      .ends_burst = beats_taken == burst.len};
    ++beats_taken;
    if (slave_.habits.writes_at_b) {
      held_.of(burst.id).push(store);
    } else {
      land(store);
    }
    if (store.ends_burst) {
      const Cycle due = slave_.scope.now() + responses_.delay_for(burst.beats());
      responses_.queue_for(burst.id).push({{burst.id, response}, due});
      writes_.pop();
    }
  }
}

void AxiWritePort::land(const Store& store) const {
  for (std::uint64_t lanes = store.lanes; lanes != 0;) {
    const auto first = static_cast<unsigned>(std::countr_zero(lanes));
    const auto count = static_cast<unsigned>(std::countr_one(lanes >> first));
    slave_.memory->write(store.row + first, Bytes(store.data.bytes).subspan(first, count));
    lanes &= ~low_bits(first + count);
  }
}

void AxiWritePort::land_held_burst(std::uint32_t id) {
  Fifo<Store>& stores = held_.of(id);
  for (bool ended = false; !ended; stores.pop()) {
    land(stores.front());
    ended = stores.front().ends_burst;
  }
}

}  // namespace ubft
