#include "sim/cluster/packer.hpp"

#include <algorithm>

#include "models/base/time.hpp"

namespace ubft {

Packer::Packer(const Role& role, std::size_t beat_bytes, Ends ends)
    : beat_bytes_(beat_bytes),
      bytes_per_word_(beat_bytes < role.one_beat ? role.in_parts : std::min(beat_bytes, role.word)),
      reads_keep_(role.layout == nullptr),
      ends_(ends),
      word_(Beat<AnyWord>::of_size(role.word)) {}

void Packer::push(const Beat<AnyWord>& beat) {
  const std::uint64_t start = taken_ + bytes_.size();
  std::size_t payload = 1;  // an empty last beat must still deliver its TLAST
  for (std::size_t i = 0; i < beat_bytes_; ++i) {
    bytes_.push({beat.data.bytes[i], bit_of(beat.keep.bytes, i)});
    if (bytes_.back().kept || !reads_keep_) payload = i + 1;
  }
  if (ends_ == Ends::kLast && beat.last) packets_.push({start + payload, start + beat_bytes_});
}

void Packer::expect(std::uint64_t length) {
  if (ends_ != Ends::kLengths || length == 0) return;
  const std::uint64_t start = expected_;
  expected_ += (length + beat_bytes_ - 1) / beat_bytes_ * beat_bytes_;
  packets_.push({start + length, expected_});
}

const Beat<AnyWord>* Packer::next() {
  if (bytes_.empty() || (ends_ == Ends::kLengths && packets_.empty())) return nullptr;
  const Packet packet = packets_.empty() ? Packet{kNever, kNever} : packets_.front();
  const std::size_t count = std::min<std::uint64_t>(bytes_per_word_, packet.end - taken_);
  if (bytes_.size() < count) return nullptr;

  for (std::size_t i = 0; i < word_.data.bytes.size(); ++i) {
    const Byte byte = i < count ? bytes_[i] : Byte{0, !reads_keep_};
    word_.data.bytes[i] = byte.value;
    set_bit(word_.keep.bytes, i, byte.kept);
  }
  const bool ends_packet = taken_ + count >= packet.payload_end;
  word_.last = ends_packet || ends_ == Ends::kNothing;
  for (const std::uint64_t end = ends_packet ? packet.end : taken_ + count; taken_ < end; ++taken_)
    bytes_.pop();
  if (ends_packet) packets_.pop();
  return &word_;
}

}  // namespace ubft
