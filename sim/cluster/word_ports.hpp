// Internal. A core's streams as its models see them: in words of their role's size, whatever the
// width of the pins.
#pragma once

#include <memory>

#include "sim/bus/bus_state.hpp"
#include "sim/bus/stream.hpp"
#include "sim/cluster/packer.hpp"
#include "sim/kernel/core_pins.hpp"

namespace ubft {

/// A stream into a core.
class Inlet {
 public:
  Inlet(const CorePort& port, const Scope& scope, std::vector<StallRule> stalls);

  [[nodiscard]] Port role() const { return role_; }
  [[nodiscard]] bool idle() const { return source_.idle(); }
  /// Call only while idle().
  void send(Bytes word);

  void drive() { source_.drive(); }
  /// Whether the core takes the first beat of a word.
  bool sample() { return source_.sample() != nullptr && beats_taken_++ == 0; }
  void sample_in_reset() { source_.sample_in_reset(); }
  void visit(BusState& state);

  /// Whether drive() and sample() can be skipped until the next word is sent.
  [[nodiscard]] bool may_rest() const { return idle() && *monitor().pins().valid == 0; }

  /// The last word sent, with zeros for the bytes that do not fit the port.
  [[nodiscard]] Bytes word() const { return Bytes(bytes_).first(role_of(role_).word); }
  [[nodiscard]] const StreamMonitor<AnyWord>& monitor() const { return source_.monitor(); }

 private:
  Port role_;
  unsigned beats_taken_ = 0;  // of the last word
  StreamSource<AnyWord> source_;
  std::size_t bytes_sent_;  // of each word
  std::vector<std::uint8_t> bytes_;
};

/// A stream out of a core.
class Outlet {
 public:
  Outlet(const CorePort& port, bool has_k, const Scope& scope, std::vector<StallRule> stalls);

  [[nodiscard]] Port role() const { return role_; }
  [[nodiscard]] std::string_view name() const { return name_; }

  void drive(bool has_room) { sink_.drive(has_room && (!packer_ || packer_->has_room())); }

  /// Calls `take` with each word that is complete in this cycle.
  template <typename Take>
  void sample(Take take) {
    const Beat<AnyWord>* beat = sink_.sample();
    if (packer_) [[unlikely]]
      beat = pack(beat);
    for (; beat != nullptr; beat = packer_ ? packer_->next() : nullptr) take(*beat);
  }
  void sample_in_reset() { sink_.sample_in_reset(); }
  void visit(BusState& state);

  /// Whether drive() and sample() can be skipped until valid rises, or the room in the receiving
  /// model changes.
  [[nodiscard]] bool may_rest() const { return !is_restless_ && monitor().free(); }

  /// The length of the next packet, which a stream without TLAST has no other way to tell.
  void expect(std::uint64_t length) {
    if (packer_) packer_->expect(length);
  }

  /// The cycle of the last beat, if that is not yet part of a word; otherwise kNever.
  [[nodiscard]] Cycle unpacked_since() const {
    return packer_ && packer_->holds_bytes() ? last_beat_ : kNever;
  }
  /// Call at the end of a run, to report a partial word. Partial data words are left to the request
  /// checker, which knows how much is missing.
  void require_whole_words(Cycle patience) const;
  [[nodiscard]] const StreamMonitor<AnyWord>& monitor() const { return sink_.monitor(); }

 private:
  [[gnu::noinline]] const Beat<AnyWord>* pack(const Beat<AnyWord>* beat);

  Port role_;
  bool is_restless_;
  std::unique_ptr<Packer> packer_;  // null if each beat is a whole word
  StreamSink<AnyWord> sink_;
  Cycle last_beat_ = 0;
  std::string name_;
};

}  // namespace ubft
