#include "sim/record/digest.hpp"

#include <xxhash.h>

#include "models/base/format.hpp"
#include "sim/bus/sidebands.hpp"

namespace ubft {
namespace {

// These numbers are fixed, so that a new role changes no digest.
enum ChannelNumber : std::uint64_t { kNoRole = 9, kAr = 9, kR, kAw, kW, kB };

constexpr std::size_t kWord = sizeof(std::uint64_t);

/// Where a handshake happened, and its narrow signals.
std::uint64_t label(int replica, std::uint64_t channel, std::uint64_t flags, std::uint32_t id = 0) {
  return static_cast<std::uint64_t>(replica) | channel << 8 | flags << 12 | std::uint64_t{id} << 32;
}

std::uint64_t flags_of(AxiResponse response, bool last) {
  return static_cast<std::uint64_t>(response) << 1 | (last ? 1 : 0);
}

}  // namespace

Digest::Digest() : state_(XXH3_createState(), XXH3_freeState) { XXH3_64bits_reset(state_.get()); }

void Digest::on_transfer(const Transfer& transfer) {
  const std::size_t bytes = transfer.data.size();
  const auto stream = static_cast<std::uint32_t>(
      transfer.stream.empty() ? 0 : XXH3_64bits(transfer.stream.data(), transfer.stream.size()));
  std::uint8_t* record = append(
      transfer.cycle,
      label(transfer.replica,
            transfer.port == Port::kOther ? kNoRole : static_cast<std::uint64_t>(transfer.port),
            transfer.last ? 1 : 0, stream),
      bytes + transfer.keep.size());
  copy_bytes({record, bytes}, transfer.data.data());
  copy_bytes({record + bytes, transfer.keep.size()}, transfer.keep.data());
  zero_unkept({record, bytes}, transfer.keep_that_counts());
  if (transfer.sidebands != nullptr) [[unlikely]]
    add(*transfer.sidebands);
}

void Digest::add(const Sidebands& sidebands) {
  flush();
  for (const Sideband& it : kSidebands)
    XXH3_64bits_update(state_.get(), (sidebands.*it.value).data(), (sidebands.*it.value).size());
}

void Digest::on_memory(Cycle cycle, int replica, const AxiTransfers& moved) {
  const auto add_burst = [&](ChannelNumber channel, const AxiBurst& burst) {
    const std::uint64_t shape =
        burst.len | burst.size << 8 | static_cast<unsigned>(burst.type) << 12;
    std::memcpy(append(cycle, label(replica, channel, shape, burst.id), kWord), &burst.address,
                kWord);
  };
  constexpr std::size_t kData = sizeof(AxiReadBeat::data);

  if (moved.ar != nullptr) add_burst(kAr, *moved.ar);
  if (const AxiReadBeat* beat = moved.r) {
    const std::uint64_t flags = flags_of(beat->response, beat->last);
    std::memcpy(append(cycle, label(replica, kR, flags, beat->id), kData), &beat->data, kData);
  }
  if (moved.aw != nullptr) add_burst(kAw, *moved.aw);
  if (const AxiWriteBeat* beat = moved.w) {
    std::uint8_t* record = append(cycle, label(replica, kW, beat->last ? 1 : 0), kData + kWord);
    std::memcpy(record, &beat->data, kData);
    std::memcpy(record + kData, &beat->strobe, kWord);
  }
  if (moved.b != nullptr) {
    append(cycle, label(replica, kB, flags_of(moved.b->response, false), moved.b->id), 0);
  }
}

std::string Digest::hex() {
  flush();
  return fmt::format("{:016x}", XXH3_64bits_digest(state_.get()));
}

inline std::uint8_t* Digest::append(Cycle cycle, std::uint64_t label, std::size_t bytes) {
  if (used_ + 2 * kWord + bytes > buffer_.size()) flush();
  std::uint8_t* record = &buffer_[used_];
  used_ += 2 * kWord + bytes;
  ++handshakes_;
  std::memcpy(record, &cycle, kWord);
  std::memcpy(record + kWord, &label, kWord);
  return record + 2 * kWord;
}

void Digest::flush() {
  XXH3_64bits_update(state_.get(), buffer_.data(), used_);
  used_ = 0;
}

}  // namespace ubft
