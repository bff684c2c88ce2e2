#include "sim/bus/axi_memory.hpp"

#include <bit>
#include <stdexcept>

namespace ubft {

AxiMemory::AxiMemory(const AxiPins& pins, Memory& memory, const Scope& scope,
                     AxiMemoryOptions options)
    : pins_(pins),
      memory_(&memory),
      latency_(options.latency),
      error_probability_(options.error_probability),
      outstanding_(options.outstanding),
      stalls_(std::move(options.stalls), scope.random("stalls")),
      garbage_(scope.random("garbage")),
      errors_(scope.random("errors")),
      ar_(pins.ar, AxiAddressMonitor::kRead, pins.r.data.size(), scope),
      aw_(pins.aw, AxiAddressMonitor::kWrite, pins.w.data.size(), scope),
      w_(pins.w, scope),
      scope_(scope) {
  for (const std::size_t bytes : {pins.r.data.size(), pins.w.data.size()}) {
    if (bytes < 4 || bytes > 64 || !std::has_single_bit(bytes)) {
      throw std::invalid_argument("AXI data must be 32, 64, 128, 256 or 512 bits wide");
    }
  }
  *pins.ar.ready = *pins.aw.ready = *pins.w.ready = 0;
  drive_read();
  drive_response();
}

AxiResponse AxiMemory::judge(const AxiBurst& burst, std::string_view direction) {
  const std::uint64_t length = burst.end() - burst.begin();
  if (!memory_->core_may_use(burst.begin(), length)) {
    scope_.fail("axi.address_in_range", "a {} of {} bytes at {:#x} is {}", direction, length,
                burst.begin(), memory_->why_out_of_range(burst.begin(), length));
    return AxiResponse::kDecodeError;
  }
  return errors_.chance(error_probability_) ? AxiResponse::kSlaveError : AxiResponse::kOkay;
}

void AxiMemory::start_read(const AxiBurst& burst) {
  const AxiResponse response = judge(burst, "read");
  const std::size_t bus_bytes = pins_.r.data.size();
  ++reads_open_;
  for (unsigned index = 0; index < burst.beats(); ++index) {
    auto& [beat, due] = read_beats_.extend();
    due = scope_.now() + latency_;
    beat.id = burst.id;
    beat.response = response;
    beat.last = index == burst.len;

    const MutableBytes data = MutableBytes(beat.data.bytes).first(bus_bytes);
    const std::uint64_t lanes =
        response == AxiResponse::kOkay ? burst.lanes_of(index, bus_bytes) : 0;
    const auto used = static_cast<std::size_t>(std::popcount(lanes));
    if (used < bus_bytes) garbage_.fill(data);
    if (used > 0) {
      const std::uint64_t address = burst.address_of(index);
      memory_->read(address, data.subspan(address & (bus_bytes - 1), used));
    }
  }
}

void AxiMemory::take_write(const AxiTransfers& moved) {
  if (moved.aw != nullptr) {
    w_.expect(*moved.aw);
    writes_.push({*moved.aw, judge(*moved.aw, "write")});
    ++writes_open_;
  }
  if (moved.w != nullptr) write_beats_.push(*moved.w);

  const std::size_t bus_bytes = pins_.w.data.size();
  for (; !writes_.empty() && !write_beats_.empty(); write_beats_.pop()) {
    auto& [burst, response, beats_taken] = writes_.front();
    const AxiWriteBeat& beat = write_beats_.front();
    const std::uint64_t row = burst.address_of(beats_taken) & ~(bus_bytes - 1);
    std::uint64_t lanes = beat.strobe & burst.lanes_of(beats_taken, bus_bytes);
    while (lanes != 0 && response == AxiResponse::kOkay) {
      const auto first = static_cast<unsigned>(std::countr_zero(lanes));
      const auto count = static_cast<unsigned>(std::countr_one(lanes >> first));
      memory_->write(row + first, Bytes(beat.data.bytes).subspan(first, count));
      lanes &= ~low_bits(first + count);
    }
    if (++beats_taken == burst.beats()) {
      responses_.push({{burst.id, response}, scope_.now() + latency_});
      writes_.pop();
    }
  }
}

void AxiMemory::drive_read() {
  const AxiPins::Read& pins = pins_.r;
  read_offered_ = is_due(read_beats_) && !stalls_.hold(scope_.now());
  *pins.valid = read_offered_ ? 1 : 0;
  if (read_offered_) {
    const AxiReadBeat& beat = read_beats_.front().word;
    std::memcpy(pins.data.data(), beat.data.bytes.data(), pins.data.size());
    pins.id.set(beat.id);
    *pins.resp = static_cast<std::uint8_t>(beat.response);
    *pins.last = beat.last ? 1 : 0;
  } else {
    const std::uint64_t noise = garbage_.next();
    garbage_.fill(pins.data);
    pins.id.set(noise >> 3);
    *pins.resp = noise >> 1 & 3;
    *pins.last = noise & 1;
  }
}

void AxiMemory::drive_response() {
  const AxiPins::Response& pins = pins_.b;
  response_offered_ = is_due(responses_) && !stalls_.hold(scope_.now());
  *pins.valid = response_offered_ ? 1 : 0;
  if (response_offered_) {
    pins.id.set(responses_.front().word.id);
    *pins.resp = static_cast<std::uint8_t>(responses_.front().word.response);
  } else {
    pins.id.set(garbage_.next());
    *pins.resp = garbage_.next() & 3;
  }
}

}  // namespace ubft
