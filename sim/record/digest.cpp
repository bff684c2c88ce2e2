#include "sim/record/digest.hpp"

#include <xxhash.h>

#include <bit>

#include "models/base/format.hpp"
#include "sim/bus/sidebands.hpp"

namespace ubft {
namespace {

// These numbers are fixed, so that a new role changes no digest.
enum ChannelNumber : std::uint64_t { kNoRole = 9, kAr = 9, kR, kAw, kW, kB };

constexpr std::size_t kWord = sizeof(std::uint64_t);
constexpr std::uint64_t kOdd = 0x9e3779b97f4a7c15;

/// Where a handshake happened, and its narrow signals.
std::uint64_t label(int replica, std::uint64_t channel, std::uint64_t flags, std::uint32_t id = 0) {
  return static_cast<std::uint64_t>(replica) | channel << 8 | flags << 12 | std::uint64_t{id} << 32;
}

std::uint64_t flags_of(AxiResponse response, bool last) {
  return static_cast<std::uint64_t>(response) << 1 | (last ? 1 : 0);
}

std::uint64_t shape_of(const AxiBurst& burst) {
  return burst.len | burst.size << 8 | static_cast<unsigned>(burst.type) << 12;
}

/// The result is odd, so that multiplying by it loses no bit of a cycle.
std::uint64_t mixed(std::uint64_t value) {
  value = (value ^ value >> 32) * kOdd;
  return (value ^ value >> 32) | 1;
}

/// A polling core reads a beat in most cycles, so this must be much cheaper than a real hash.
std::uint64_t folded(const Bits<512>& data) {
  std::uint64_t sum = 0;
#pragma GCC unroll 8
  for (const std::uint64_t word : std::bit_cast<std::array<std::uint64_t, 8>>(data.bytes))
    sum = std::rotl(sum, 7) + word;
  return sum;
}

}  // namespace

Digest::Digest(int nodes)
    : state_(XXH3_createState(), XXH3_freeState), reads_(static_cast<std::size_t>(nodes)) {
  XXH3_64bits_reset(state_.get());
}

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
  const auto add_read = [&](std::uint64_t where, std::uint64_t what) {
    const std::uint64_t hash = mixed(where + what * kOdd);
    Reads& reads = reads_[static_cast<std::size_t>(replica)];
    reads = {reads.count + 1, reads.hashes + hash, reads.hashes_by_cycles + hash * cycle};
  };
  constexpr std::size_t kData = sizeof(AxiWriteBeat::data);

  if (const AxiBurst* burst = moved.ar)
    add_read(label(replica, kAr, shape_of(*burst), burst->id), burst->address);
  if (const AxiReadBeat* beat = moved.r)
    add_read(label(replica, kR, flags_of(beat->response, beat->last), beat->id),
             folded(beat->data));
  if (const AxiBurst* burst = moved.aw) {
    std::memcpy(append(cycle, label(replica, kAw, shape_of(*burst), burst->id), kWord),
                &burst->address, kWord);
  }
  if (const AxiWriteBeat* beat = moved.w) {
    std::uint8_t* record = append(cycle, label(replica, kW, beat->last ? 1 : 0), kData + kWord);
    std::memcpy(record, &beat->data, kData);
    std::memcpy(record + kData, &beat->strobe, kWord);
  }
  if (moved.b != nullptr) {
    append(cycle, label(replica, kB, flags_of(moved.b->response, false), moved.b->id), 0);
  }
}

void Digest::repeat_reads(int node, const Reads& each, Cycle first, Cycle period,
                          std::uint64_t times) {
  const Cycle sum_of_starts =
      first * times + static_cast<Cycle>(__uint128_t{times} * (times - 1) / 2) * period;
  Reads& reads = reads_[static_cast<std::size_t>(node)];
  reads.count += each.count * times;
  reads.hashes += each.hashes * times;
  reads.hashes_by_cycles += each.hashes_by_cycles * times + each.hashes * sum_of_starts;
}

std::string Digest::hex() {
  flush();
  return fmt::format("{:016x}", XXH3_64bits_withSeed(reads_.data(), reads_.size() * sizeof(Reads),
                                                     XXH3_64bits_digest(state_.get())));
}

std::uint64_t Digest::handshakes() const {
  std::uint64_t count = records_;
  for (const Reads& reads : reads_) count += reads.count;
  return count;
}

inline std::uint8_t* Digest::append(Cycle cycle, std::uint64_t label, std::size_t bytes) {
  if (used_ + 2 * kWord + bytes > buffer_.size()) flush();
  std::uint8_t* record = &buffer_[used_];
  used_ += 2 * kWord + bytes;
  ++records_;
  std::memcpy(record, &cycle, kWord);
  std::memcpy(record + kWord, &label, kWord);
  return record + 2 * kWord;
}

void Digest::flush() {
  XXH3_64bits_update(state_.get(), buffer_.data(), used_);
  used_ = 0;
}

}  // namespace ubft
